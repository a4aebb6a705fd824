package cmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/server/httpapi"
	"awr/output"
)

func (f *tabFlags) newRun() *cobra.Command {
	var then readFlags
	command := &cobra.Command{
		Use: "run [FILE]", Short: "Do several steps in one call, from standard input or a file", Args: cobra.MaximumNArgs(1),
		Long: `Do several steps in one tab. Write one a line, as you would after 'awr tab', with a shell's quotes.
Blank lines are skipped, and so are comments: a line that starts with #, or the rest of one after " # ".

All steps are checked before the first runs. The first that fails ends the run, with exit code 3 if
others were done before it.`,
		Example: `  awr tab run --read <<'END'
  open localhost:3000
  type '#search' "north pier" --submit
  wait Timetable
  errors
  END`,
		RunE: func(command *cobra.Command, args []string) error {
			script, err := readScript(command, cmp.Or(append(args, stdio)...))
			if err != nil {
				return err
			}
			plan, err := planSteps(command, script)
			if err != nil {
				return err
			}
			return f.runSteps(command, plan, tabCall{path: "/act", query: then.query(command)})
		},
	}
	then.register(command)
	return command
}

// runSteps sends the plan as the one call all, and prints what each step did.
func (f *tabFlags) runSteps(command *cobra.Command, plan []plannedStep, all tabCall) error {
	var actions []map[string]any
	for _, step := range plan {
		if err := f.stage(command, step.call); err != nil {
			return step.refusal(err)
		}
		actions = append(actions, step.fields())
	}
	all.body = map[string]any{"actions": actions}
	var (
		whole json.RawMessage
		reply tabReply
	)
	err := f.call(command, all, &whole)
	failed, isOfStep := errors.AsType[httpapi.StepFailure](err)
	switch {
	case isOfStep && failed.Results == nil && (failed.Step > 0 || errors.Is(err, output.Usage)):
		return plan[failed.Step].refusal(err)
	case isOfStep:
		reply.Results = failed.Results
	case err != nil:
		return err
	default:
		if err := json.Unmarshal(whole, &reply); err != nil {
			return err
		}
	}
	shown, late := receiveSteps(plan, reply.Results)
	if isOfStep {
		return f.reportCut(command, plan, failed, shown, late)
	}
	var machine map[string]any
	if err := json.Unmarshal(whole, &machine); err != nil {
		return err
	}
	machine["results"] = reply.Results
	return cmp.Or(printResult(command, f.json, machine, strings.TrimSpace(shown+reply.Markdown)), late, reply.unread())
}

// receiveSteps words the replies, and moves their files. Its error is of what went wrong after a step was done.
func receiveSteps(plan []plannedStep, results []json.RawMessage) (shown string, late error) {
	for i := range results {
		step := plan[i]
		reply, err := step.call.receive(&results[i])
		if err = cmp.Or(err, reply.unread()); err != nil {
			late = cmp.Or(late, error(output.Partial.Errorf("%s: %v", step, err).WithHintOf(err)))
		}
		// The indent keeps a page's words from passing for the next step's line.
		shown += fmt.Sprintf("Line %d, %s:\n", step.line, step.label)
		for line := range strings.Lines(strings.TrimRight(step.call.text(reply), "\n") + "\n") {
			shown += cmp.Or(map[string]string{"\n": "\n"}[line], "  "+line)
		}
	}
	return shown + "\n", late
}

// reportCut prints what was done before a step failed, and returns that failure.
func (f *tabFlags) reportCut(command *cobra.Command, plan []plannedStep, failed httpapi.StepFailure, shown string, late error) error {
	step, kind := plan[failed.Step], output.KindOf(failed)
	hint := dialectOf(step.command).HintOf(failed)
	if late != nil {
		fmt.Fprintln(command.ErrOrStderr(), "awr:", describeFailure(late).Error)
	}
	err := printResult(command, f.json, struct {
		failure
		Step    int               `json:"step"`
		Line    int               `json:"line"`
		Results []json.RawMessage `json:"results"`
	}{failure{describeFailure(failed).Error, kind, hint}, failed.Step, step.line, append([]json.RawMessage{}, failed.Results...)}, strings.TrimSpace(shown))
	if markJSONPrinted(command); err != nil {
		return err
	}
	if failed.Step > 0 {
		kind = output.Partial
	}
	tally := fmt.Sprintf("Steps done: %d of %d. None after this one was tried.", failed.Step, len(plan))
	return kind.Errorf("%s: %v", step, failed).WithHint("%s", strings.TrimSpace(hint+"\n"+tally))
}
