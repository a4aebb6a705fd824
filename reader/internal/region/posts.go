package region

import "awr/reader/internal/blocks"

// completeThread brings back the posts that say little, when half of their thread is main content.
func (s *survey) completeThread(units []unit, isMain []bool) {
	const minChosen = 3
	pathOf := func(u unit) uint64 { return s.boxes[s.boxAround(u.first, u.end).Index].path }
	all, chosen := map[uint64]int{}, map[uint64]int{}
	for _, u := range units {
		if u.isPost {
			all[pathOf(u)]++
			chosen[pathOf(u)] += int(flag(isMain[u.first]))
		}
	}
	for _, u := range units {
		if u.isPost && chosen[pathOf(u)] >= max(minChosen, all[pathOf(u)]/2) {
			u.set(isMain, true)
		}
	}
}

// keepReplies keeps what follows the question of a declared thread, which the model may take for comments.
func (s *survey) keepReplies(units []unit, isMain []bool) {
	if s.title < 0 {
		return
	}
	names, replies := s.namesWithin(s.Blocks[s.title].Box), named("comment", "reply")
	for _, u := range units {
		own := s.boxAround(u.first, u.end)
		facts, isReply := &s.boxes[own.Index], names[own.Index]&replies != 0
		if isReply && u.first > s.title && facts.region == Main && (u.isPost || facts.prose > 0) {
			u.set(isMain, true)
		}
	}
}

// weighPost judges a post by its likeliest blocks, so that its author's card and its buttons do not
// count against its text.
func (s *survey) weighPost(u *unit) {
	var squares float32
	for i := u.first; i < u.end; i++ {
		squares += s.Blocks[i].Length * s.scores[i] * s.scores[i]
	}
	u.length = share(u.gain*u.gain, squares)
}

// trimPosts takes out what a forum puts around each post: a signature, and the figures on its
// author's card. It returns the units with each block of a post on its own.
func (s *survey) trimPosts(units []unit, isMain []bool) []unit {
	parted := make([]unit, 0, len(units))
	for _, u := range units {
		if !isMain[u.first] || !u.isPost {
			parted = append(parted, u)
			continue
		}
		s.trimPost(u, isMain)
		for i := u.first; i < u.end; i++ {
			parted = append(parted, unit{first: i, end: i + 1})
		}
	}
	return parted
}

func (s *survey) trimPost(post unit, isMain []bool) {
	const cardLines = 2 // A name, and a rank or a date.
	signature, author := named("signature"), named("author")
	text, lines := s.textOf(post, signature), map[*blocks.Box]int{}
	for i := post.first; i < post.end; i++ {
		block := &s.Blocks[i]
		switch card := s.boxBeside(text, block, author); {
		case block.Kind == blocks.Code: // It may be a function's signature.
		case card != nil && s.boxes[card.Index].prose == 0 && !block.EndsSentence && s.scores[i] < s.scores[text]:
			lines[card] += int(flag(block.Length > 0))
			isMain[i] = lines[card] <= cardLines || block.Controls > 0
		case i > text && s.boxBeside(text, block, signature) != nil:
			isMain[i] = false
		}
	}
}

// textOf returns the block of a post that is expected to hold the most main content, without some names.
func (s *survey) textOf(post unit, without nameSet) int {
	best, most := post.first, float32(0)
	for i := post.first; i < post.end; i++ {
		if own := s.Blocks[i].Length * s.scores[i] * s.scores[i]; own > most && s.boxBeside(post.first, &s.Blocks[i], without) == nil {
			best, most = i, own
		}
	}
	return best
}

// boxBeside returns the largest box with one of some names that holds a block and not another, or nil.
func (s *survey) boxBeside(other int, block *blocks.Block, names nameSet) (found *blocks.Box) {
	for box := block.Box; other < box.First || other >= box.End; box = box.Parent {
		if s.boxes[box.Index].names&names != 0 {
			found = box
		}
	}
	return found
}
