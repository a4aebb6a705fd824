// Command eval asks awr search the questions of a file, and reports accuracy, checked
// citations, tokens and time. Run it with 'make eval QUESTIONS=FILE ARGS=FLAGS'.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"time"

	"awr/internal/base/text"
	"awr/output"
	"awr/research"
)

func main() {
	awr := flag.String("awr", "./awr", "the `program` to measure")
	path := flag.String("questions", "", "JSONL `file` of questions and answers")
	flag.Parse()
	if err := run(*awr, *path, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", text.Printable(err.Error()))
		os.Exit(1)
	}
}

func run(awr, path string, flags []string) error {
	if path == "" {
		return errors.New("name a file of questions, as in 'make eval QUESTIONS=scripts/bench/eval/example.jsonl'")
	}
	questions, err := readQuestions(path)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return evaluate(os.Stdout, questions, func(q question) (outcome, error) { return ask(ctx, awr, flags, q) })
}

// outcome is what awr search printed, a result or a failure, and how long it took.
type outcome struct {
	research.Result
	Error string
	took  time.Duration
}

// ask returns an error only if further questions would be in vain.
func ask(ctx context.Context, awr string, flags []string, q question) (outcome, error) {
	args := slices.Concat([]string{"search"}, flags, []string{"--json", "--query=" + q.Question})
	for _, address := range q.URLs {
		args = append(args, "--url="+address)
	}
	var (
		got    outcome
		stderr bytes.Buffer
	)
	search := exec.CommandContext(ctx, awr, args...)
	search.Stderr = &stderr
	search.Cancel, search.WaitDelay = func() error { return search.Process.Signal(os.Interrupt) }, 10*time.Second
	started := time.Now()
	printed, err := search.Output()
	got.took = time.Since(started)
	switch {
	case ctx.Err() != nil:
		return got, errors.New("interrupted")
	case search.ProcessState == nil:
		return got, err
	case search.ProcessState.ExitCode() == output.Usage.ExitCode() || json.Unmarshal(printed, &got) != nil:
		return got, fmt.Errorf("awr search gave no result (%s):\n%s", search.ProcessState, bytes.TrimSpace(stderr.Bytes()))
	}
	return got, nil
}

// evaluate prints a line as each question ends, and totals for those that did.
func evaluate(out io.Writer, questions []question, ask func(question) (outcome, error)) error {
	var sum score
	defer func() { sum.print(out, len(questions)) }()
	for i, q := range questions {
		got, err := ask(q)
		if err != nil {
			return err
		}
		if i == 0 {
			fmt.Fprintf(out, "%4s  %-7s  %6s  %8s  %7s  %-12s  %s\n", "#", "verdict", "quotes", "tokens", "seconds", "stopped by", "question")
		}
		verdict := sum.add(q, got)
		fmt.Fprintf(out, "%4d  %-7s  %6d  %8d  %7.1f  %-12s  %s\n", i+1, verdict, got.quotes(), got.Usage.TotalTokens,
			got.took.Seconds(), got.StoppedBy, text.Clip(text.Line(q.Question), 60))
		if got.Error != "" {
			fmt.Fprintf(out, "%6s%s\n", "", text.Line(got.Error))
		}
	}
	if sum.failed == len(questions) {
		return errors.New("every run failed")
	}
	return nil
}
