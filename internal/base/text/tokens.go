package text

import (
	"math"
	"unicode/utf8"
)

// Tokens estimates how many tokens a model takes to read s. It errs high, and lines that
// are joined never cost more than their sum.
func Tokens(s string) int {
	tokens, _ := scanTokens(s, math.MaxInt/wholeToken)
	return tokens
}

// FitTokens returns the length of the longest start of s that is within a number of [Tokens].
func FitTokens(s string, limit int) int {
	_, length := scanTokens(s, min(limit, math.MaxInt/wholeToken))
	return length
}

// wholeToken is the cost of one token, in the fractions that characters are priced in.
const wholeToken = 12

func scanTokens(s string, limit int) (tokens, length int) {
	cost, run, previous := 0, 0, '\n'
	for i, r := range s {
		if run++; !isLower(r) {
			run = 0
		}
		next := cost + tokenCost(previous, r, run)
		if next > limit*wholeToken {
			return (cost + wholeToken - 1) / wholeToken, i
		}
		cost, previous = next, r
	}
	return (cost + wholeToken - 1) / wholeToken, len(s)
}

// tokenCost prices r, which ends a run of that many small letters.
func tokenCost(previous, r rune, run int) int {
	switch {
	case isLower(r) && run == 1 && !isUpper(previous):
		return wholeToken
	case isLower(r) && run <= 4:
		return 0
	case isLower(r):
		return wholeToken / 4
	case isUpper(r) && isUpper(previous):
		return wholeToken * 2 / 3
	case r == ' ' && previous == ' ':
		return wholeToken / 2
	case r == ' ':
		return 0 // It joins the next word.
	case r >= '0' && r <= '9' && previous == ' ':
		return 2 * wholeToken // Some models read digits singly, and apart from the space.
	case r < utf8.RuneSelf:
		return wholeToken
	case r < 0x800:
		return wholeToken * 5 / 4
	case isKana(r):
		return wholeToken * 5 / 4
	case r <= 0xffff:
		return 2 * wholeToken
	}
	return 3 * wholeToken
}

func isLower(r rune) bool { return r >= 'a' && r <= 'z' }
func isUpper(r rune) bool { return r >= 'A' && r <= 'Z' }
