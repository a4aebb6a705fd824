package lexicon

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// tokenBearers are words of a path after which a link that works like a password has its secret.
const tokenBearers = " invite invitation reset recover recovery forgot password verify verification validate confirm confirmation activate activation accept approve " +
	"unlock unsubscribe optout magic login signin otp code token key apikey secret session ticket share shared link join claim redeem referral ref coupon voucher promo gift " +
	"hook webhook callback download preview embed room meet meeting rsvp s r t i l d "

//go:embed vocabulary.txt
var vocabularyFile string

// vocabulary has the words that routes are commonly made of, and each pair of letters in them.
var vocabulary = sync.OnceValues(func() (known, pairs map[string]bool) {
	known, pairs = map[string]bool{}, map[string]bool{}
	for word := range strings.FieldsSeq(vocabularyFile + CommonWords + ActionWords + RouteWords) {
		known[word] = true
		for i := 2; i <= len(word) && len(word) > 4; i++ { // Shorter ones are often abbreviations.
			pairs[word[i-2:i]] = true
		}
	}
	return known, pairs
})

// IsOrdinary reports whether a word is in the vocabulary, or is such words run together.
func IsOrdinary(word string) bool {
	known, _ := vocabulary()
	isKnown := func(word string) bool { return known[word] || known[Singular(word)] }
	if isKnown(word) || len(word) > LongestName {
		return isKnown(word)
	}
	const shortestPart = 3
	endsPart := make([]bool, len(word)+1)
	endsPart[0] = true
	for end := range endsPart {
		for start := 0; start <= end-shortestPart && !endsPart[end]; start++ {
			endsPart[end] = endsPart[start] && isKnown(word[start:end])
		}
	}
	return endsPart[len(word)]
}

// isRandom reports whether a word that is not ordinary is too long or too oddly spelt to be one.
func isRandom(word string) bool {
	_, pairs := vocabulary()
	odd := 0
	for i := 2; i <= len(word); i++ {
		if !pairs[word[i-2:i]] {
			odd++
		}
	}
	isPlain := strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == ""
	return isPlain && (len(word) >= 16 || len(word) >= 6 && odd >= 2)
}

// BearsToken reports whether a secret may follow a segment in a path.
func BearsToken(segment string) bool {
	return slices.ContainsFunc(Words(segment), func(word string) bool { return Among(tokenBearers, Singular(word)) || Among(tokenBearers, word) })
}

// MayBeToken reports whether a segment of letters may be a secret: random ones, a passphrase, or
// anything but ordinary words in a path that has had one of the tokenBearers.
func MayBeToken(segment string, afterBearer bool) bool {
	parts := Words(segment)
	unknown := slices.DeleteFunc(slices.Clone(parts), IsOrdinary)
	if afterBearer {
		return len(unknown) > 0 || len(parts) > 3
	}
	isPassphrase := len(parts) >= 3 && 2*len(unknown) >= len(parts)
	return isPassphrase || slices.ContainsFunc(unknown, isRandom)
}
