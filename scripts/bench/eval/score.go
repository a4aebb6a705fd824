package main

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// score sums up the questions that were asked.
type score struct {
	asked, right, failed    int
	cited, quotes, unbacked int
	input, cached, output   int
	took                    time.Duration
}

// add returns the verdict on one question.
func (s *score) add(q question, got outcome) string {
	s.asked++
	s.quotes += got.quotes()
	s.cited += min(got.quotes(), 1)
	s.unbacked += len(unverifiedMark.FindAllString(got.Answer, -1))
	s.input += got.Usage.InputTokens
	s.cached += got.Usage.CachedTokens
	s.output += got.Usage.OutputTokens
	s.took += got.took
	switch {
	// What a failed run prints is raw evidence, which may hold the answer by chance.
	case got.Error != "" || got.StoppedBy == "error":
		s.failed++
		return "failed"
	case slices.ContainsFunc(q.Answer, func(accepted string) bool { return holds(got.Answer, accepted) }):
		s.right++
		return "right"
	}
	return "wrong"
}

func (o outcome) quotes() (count int) {
	for _, source := range o.Sources {
		count += len(source.Quotes)
	}
	return count
}

func (s *score) print(out io.Writer, planned int) {
	if s.asked == 0 {
		return
	}
	fmt.Fprintf(out, "\nAsked:     %d of %d, failed: %d\n", s.asked, planned, s.failed)
	fmt.Fprintf(out, "Accuracy:  %d of %d (%.1f%%) hold an accepted answer\n", s.right, s.asked, 100*float64(s.right)/float64(s.asked))
	fmt.Fprintf(out, "Citations: %d checked quotes in %d of %d answers, unverified claims: %d\n", s.quotes, s.cited, s.asked, s.unbacked)
	fmt.Fprintf(out, "Tokens:    %d in (%d cached), %d out, %d a question\n", s.input, s.cached, s.output, (s.input+s.output)/s.asked)
	fmt.Fprintf(out, "Time:      %.1f s, %.1f s a question\n", s.took.Seconds(), s.took.Seconds()/float64(s.asked))
}

// unspaced are the scripts that are compared by letter. Korean joins particles to its words.
const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}`

var (
	sourceMark     = regexp.MustCompile(`\[\d+\]`)
	unverifiedMark = regexp.MustCompile(`\(unverified\)`)
	thousands      = regexp.MustCompile(`\b\d{1,3}(,\d{3})+\b`)
	// A number keeps its decimals.
	word = regexp.MustCompile(`\p{Nd}+(\.\d+)*|[` + unspaced + `]|([^\PL` + unspaced + `]\pM*)+`)
)

// holds reports whether an answer has the accepted words in a row, whatever their case and punctuation.
func holds(answer, accepted string) bool {
	answer = unverifiedMark.ReplaceAllString(sourceMark.ReplaceAllString(answer, " "), " ")
	return strings.Contains(words(answer), words(accepted))
}

// words puts a space on both sides of each word.
func words(s string) string {
	s = cases.Fold().String(norm.NFKC.String(s))
	s = thousands.ReplaceAllStringFunc(s, func(number string) string { return strings.ReplaceAll(number, ",", "") })
	return " " + strings.Join(word.FindAllString(s, -1), " ") + " "
}
