package region

import (
	"cmp"
	"slices"
)

// unit is a run of blocks that goes to one region.
type unit struct {
	first, end int
	// isPost is set for one of several posts of a thread.
	isPost bool
	// length is that of its text, and gain the part that is expected to be main content.
	length, gain float32
}

// score returns each block's expected share of main content. Blocks without text get none.
func (s *survey) score() (scores []float32) {
	features := &vector{}
	for pass, score := range Scorers {
		describe := s.describerOf(pass, scores)
		scores = make([]float32, len(s.Blocks))
		for i := range s.Blocks {
			if s.budget.Check(); s.Blocks[i].Length > 0 {
				describe(features, i)
				scores[i] = score(&s.Blocks[i], features.values)
			}
		}
	}
	return scores
}

func (s *survey) describerOf(pass int, earlier []float32) func(v *vector, block int) {
	if pass == 0 {
		return newDescriber(s).describe
	}
	return newPlacer(s, earlier).describe
}

// choose takes the likeliest units, as many as make the expected F1 highest.
func (s *survey) choose(units []unit) []bool {
	var expected float32
	for u := range units {
		units[u] = s.weighed(units[u])
		expected += units[u].gain
	}
	ranked := slices.DeleteFunc(slices.Clone(units), func(u unit) bool { return u.length == 0 })
	slices.SortStableFunc(ranked, func(a, b unit) int { return cmp.Compare(b.likelihood(), a.likelihood()) })
	isMain := make([]bool, len(s.Blocks))
	var length, gain float32
	for _, u := range ranked {
		// F1 rises while a unit's likelihood is above half of it.
		if u.likelihood() < share(gain, length+expected) {
			break
		}
		length, gain = length+u.length, gain+u.gain
		u.set(isMain, true)
	}
	return isMain
}

// weighed returns a unit with its length and gain. A post is judged by its likeliest blocks, so that
// its author's card and its buttons do not count against its text.
func (s *survey) weighed(u unit) unit {
	var squares float32
	for i := u.first; i < u.end; i++ {
		gain := s.Blocks[i].Length * s.scores[i]
		u.length, u.gain, squares = u.length+s.Blocks[i].Length, u.gain+gain, squares+gain*s.scores[i]
	}
	if u.isPost {
		u.length = share(u.gain*u.gain, squares)
	}
	return u
}

// likelihood is the share of a unit's text that is expected to be main content.
func (u unit) likelihood() float32 { return share(u.gain, u.length) }
