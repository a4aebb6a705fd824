package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"awr/research"
)

func TestHolds(t *testing.T) {
	for _, test := range []struct {
		answer, accepted string
		want             bool
	}{
		{"It was **ROBERT  Stevenson**. [1]", "Robert Stevenson", true},
		{"A Parisian built it.", "Paris", false},
		{"There are three. [1][2]", "2", false},
		{"About 12,500 people.", "12500", true},
		{"About 12,500 people.", "500", false},
		{"Go 1.18 added them.", "18", false},
		{"It came in 1.18.", "1.18", true},
		{"수도는 서울입니다.", "서울", true},
		{"１４４６年です", "1446", true},
	} {
		if got := holds(test.answer, test.accepted); got != test.want {
			t.Errorf("holds(%q, %q) = %v", test.answer, test.accepted, got)
		}
	}
}

func TestReadQuestions(t *testing.T) {
	if questions, err := readQuestions("example.jsonl"); err != nil || len(questions) != 5 || !slices.Equal(questions[3].Answer, answers{"6585"}) {
		t.Errorf("the example gives %v, %v", questions, err)
	}
	const good = "\ufeff{\"Question\": \"Q\", \"answer\": \"A\"}\r\n\r\n"
	for content, want := range map[string]string{
		good + `{"question": "Q"`:                  "line 3: unexpected end",
		good + `{"question": "Q", "anwser": "A"}`:  `line 3: "question" or "answer" is missing`,
		good + `{"question": "Q", "answer": true}`: `line 3: "answer" must be`,
		"\n": "no questions",
	} {
		path := filepath.Join(t.TempDir(), "questions.jsonl")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := readQuestions(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", content, err, want)
		}
	}
}

func TestTotalsSurviveAnInterruption(t *testing.T) {
	usage := research.Usage{InputTokens: 90, CachedTokens: 20, OutputTokens: 10}
	outcomes := []outcome{
		{Result: research.Result{Answer: "Oslo. [1]", Sources: []research.Source{{Quotes: []string{"a", "b"}}}, Usage: usage}, took: time.Second},
		{Result: research.Result{Answer: "Bergen. (unverified)", Usage: usage}, took: 3 * time.Second},
		{Result: research.Result{Answer: "Oslo", StoppedBy: "error"}},
		{Error: "no route"},
	}
	var out strings.Builder
	interrupted := errors.New("interrupted")
	err := evaluate(&out, slices.Repeat([]question{{Question: "Where?", Answer: answers{"Oslo"}}}, 6), func(question) (next outcome, _ error) {
		if len(outcomes) == 0 {
			return next, interrupted
		}
		next, outcomes = outcomes[0], outcomes[1:]
		return next, nil
	})
	want := `      no route

Asked:     4 of 6, failed: 2
Accuracy:  1 of 4 (25.0%) hold an accepted answer
Citations: 2 checked quotes in 1 of 4 answers, unverified claims: 1
Tokens:    180 in (40 cached), 20 out, 50 a question
Time:      4.0 s, 1.0 s a question
`
	if !errors.Is(err, interrupted) || !strings.HasSuffix(out.String(), want) {
		t.Errorf("got %v and\n%s", err, &out)
	}
}
