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
	names, replies, others := s.namesWithin(s.Blocks[s.title].Box), named("comment", "reply"), named("related", "recent", "ad", "promo")
	for _, u := range units {
		own := s.boxAround(u.first, u.end)
		isReply := u.isPost && u.first > s.title && names[own.Index]&replies != 0 && names[own.Index]&others == 0
		if isReply && s.boxes[own.Index].region == Main {
			u.set(isMain, true)
		}
	}
}

// dropSignatures takes out what a thread's writers put under each of their posts. It returns the
// units with each block of a post on its own.
func (s *survey) dropSignatures(units []unit, isMain []bool) []unit {
	parted := make([]unit, 0, len(units))
	for _, u := range units {
		if !isMain[u.first] || !u.isPost {
			parted = append(parted, u)
			continue
		}
		post, hasText := s.boxAround(u.first, u.end), false
		for i := u.first; i < u.end; i++ {
			block := &s.Blocks[i]
			isSigned := s.isSignature(post, block)
			// Before the text, or as code, it may be a function's.
			isMain[i] = !isSigned || !hasText || block.Kind == blocks.Code
			hasText = hasText || !isSigned && block.Length > 0
			parted = append(parted, unit{first: i, end: i + 1})
		}
	}
	return parted
}

// isSignature reports whether a box between a block and its post is called one. Some sites call the
// box around an author's card so, and that stays.
func (s *survey) isSignature(post *blocks.Box, block *blocks.Block) bool {
	signature, author, inCard := named("signature"), named("author"), false
	for box := block.Box; box.End-box.First < post.End-post.First; box = box.Parent {
		names := s.boxes[box.Index].names
		if names&signature != 0 {
			return !inCard
		}
		inCard = inCard || names&author != 0
	}
	return false
}
