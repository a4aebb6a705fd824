package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"awr/internal/base/text"
)

// question is a line of the file. Other keys are left to the file's owner.
type question struct {
	Question string
	Answer   answers
	// URLs are passed as --url.
	URLs []string
}

// answers are the accepted ways to put an answer. A file gives a list, a string or a number.
type answers []string

func (a *answers) UnmarshalJSON(data []byte) error {
	values := []json.RawMessage{data}
	if data[0] == '[' {
		values = nil
		_ = json.Unmarshal(data, &values)
	}
	for _, value := range values {
		var answer string
		if json.Unmarshal(value, &answer) != nil && json.Unmarshal(value, (*json.Number)(&answer)) != nil {
			return errors.New(`"answer" must be a string, a number or a list of them`)
		}
		*a = append(*a, answer)
	}
	return nil
}

// readQuestions checks the whole file, so that a bad line costs no tokens.
func readQuestions(path string) ([]question, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if data, err = text.Decode(data); err != nil {
		return nil, err
	}
	var questions []question
	for i, line := range strings.Split(string(data), "\n") {
		if text.IsBlank(line) {
			continue
		}
		var q question
		err := json.Unmarshal([]byte(line), &q)
		wordless := func(s string) bool { return !text.HasWord(s) }
		if err == nil && (wordless(q.Question) || len(q.Answer) == 0 || slices.ContainsFunc(q.Answer, wordless)) {
			err = errors.New(`"question" or "answer" is missing or has no word`)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w\nEach line looks like {\"question\": \"...\", \"answer\": \"...\"}", path, i+1, err)
		}
		questions = append(questions, q)
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("%s holds no questions", path)
	}
	return questions, nil
}
