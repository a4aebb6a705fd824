package research

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/output"
)

const (
	leadName = "0"
	// maxBadReplies is how many replies in a row may be unusable before a researcher gives up.
	maxBadReplies = 3
)

// researcher works on one task. The lead and all below it differ only in their state.
type researcher struct {
	*run
	name       string
	depth      int
	task       string
	transcript transcript
	// reserve is set aside for the researcher's report, until that call is made.
	reserve cost
	// stoppedBy is the limit that leaves it nothing to do but report.
	stoppedBy string

	page         *source
	sawWholePage bool
	// What paginate continues: the rest of a view of the page, or else a search.
	unread, query, cursor string
	// results are those of its latest search that found any.
	results []lead

	children int
	// inherited is what its children verified, which outlives its own failure.
	inherited []finding
	// draft is a report with failed citations, which has been sent back once.
	draft *report
}

func (r *run) newResearcher(name string, depth int, task string) *researcher {
	s := &researcher{run: r, name: name, depth: depth, task: task}
	// The date comes last, so that a cached prefix outlasts the day.
	system := systemPrompt + "\nToday is " + r.started.Format("Monday, 2 January 2006") + "."
	s.transcript = transcript{{role: llm.System, says: system}}
	return s
}

func (r *run) newLead() *researcher {
	lead := r.newResearcher(leadName, 0, r.question)
	lead.tell("start", r.question)
	lead.transcript.observe(leadPrompt+"\nThe question: "+r.question, "")
	if starts := r.library.listed(); len(starts) > 0 {
		lead.transcript.observe("The user chose these pages to start from:", describeLeads(starts))
	}
	if lead.stoppedBy = r.budget.hold(r.limits.reportCost(0)); lead.stoppedBy == "" {
		lead.reserve = r.limits.reportCost(0)
	}
	return lead
}

// work takes turns until the researcher has a report. With none and no error, a limit ended it.
func (s *researcher) work(ctx context.Context) (*report, error) {
	final, err := s.takeTurns(ctx)
	switch final = cmp.Or(final, s.draft); {
	case final != nil:
		if s.cutShort() && !final.hasEvidence() && len(s.inherited) == 0 && len(s.results) == 0 {
			s.noteSetback(stoppedNote(s.stoppedBy)) // Or it would seem that there was nothing to find.
		}
		s.end(fmt.Sprintf("reported %d claims", len(final.findings)))
	case err != nil:
		s.end("failed: " + err.Error())
	default:
		s.end("stopped by " + s.stoppedBy)
	}
	return final, err
}

// cutShort reports whether a limit took a choice from the researcher. One that has read its
// whole page would have reported anyway.
func (s *researcher) cutShort() bool { return s.stoppedBy != "" && !s.sawWholePage }

func (s *researcher) end(outcome string) {
	s.budget.release(s.reserve)
	s.tell("end", outcome)
}

func (s *researcher) takeTurns(ctx context.Context) (final *report, _ error) {
	for badReplies := 0; ctx.Err() == nil; {
		decision, err := s.decide(ctx)
		if err == nil {
			final, err = s.perform(ctx, decision)
		}
		bad, isBad := errors.AsType[*llm.BadReply](err)
		switch {
		case final != nil || errors.Is(err, errSpent):
			return final, nil
		case err == nil:
			badReplies = 0
		case errors.Is(err, errAskAgain):
		case !isBad:
			return nil, err
		case badReplies+1 == maxBadReplies:
			return nil, output.Failed.Errorf("the model gave %d unusable replies in a row: %s", maxBadReplies, bad.Reason).
				WithHint("Try a more capable model.« %s logs its replies.»", output.Setting("debug"))
		default:
			badReplies++
			s.transcript.observe("That reply cannot be used: "+bad.Reason, "")
		}
	}
	return nil, context.Cause(ctx)
}

// perform carries out a decision, and returns the report if it was the last.
func (s *researcher) perform(ctx context.Context, decision llm.Decision) (*report, error) {
	var arguments struct {
		Query, Find string
		Sections    []int
		Tasks       []assignment
		assignment
		draft
	}
	if err := json.Unmarshal(decision.Args, &arguments); err != nil {
		return nil, unusable("a value is out of range")
	}
	working, cancel := s.until(ctx, s.depth+1)
	defer cancel()
	switch decision.Action {
	case searchAction.Name:
		return nil, s.search(working, text.Line(arguments.Query), "")
	case paginateAction.Name:
		return nil, s.paginate(working)
	case readAction.Name:
		return nil, s.readSections(arguments.Sections, arguments.Find)
	case delegateAction.Name:
		return nil, s.delegate(ctx, []assignment{arguments.assignment})
	case parallelAction.Name:
		return nil, s.delegate(ctx, arguments.Tasks)
	}
	return s.finish(arguments.draft), nil
}

// finish checks a report. If citations fail, it sends them back once and returns nil.
func (s *researcher) finish(written draft) *report {
	checked, faults := s.library.check(written, s.page)
	s.keep(checked.findings)
	if s.draft != nil && !checked.hasEvidence() && s.draft.hasEvidence() {
		return s.draft // The repair threw away what was sound.
	}
	if len(faults) == 0 || s.draft != nil {
		return checked
	}
	s.draft = checked
	s.transcript.observe("These citations failed the check. Report again in full, with each corrected or left out.", strings.Join(faults, "\n"))
	return nil
}

// until ends a context when the report of a researcher at some depth is due.
func (r *run) until(ctx context.Context, depth int) (context.Context, context.CancelFunc) {
	return context.WithDeadline(ctx, r.due(depth))
}

func (r *run) due(depth int) time.Time { return r.started.Add(r.limits.reportDue(depth)) }

// hasTimeForCall reports whether a call as slow as the last would end before a report at some
// depth is due. One that is cut off wastes the time that the report needs.
func (r *run) hasTimeForCall(depth int) bool {
	return time.Until(r.due(depth)) > time.Duration(r.lastCall.Load())
}

func stoppedNote(limit string) string { return "A researcher was stopped by the limit " + limit + "." }

func unusable(format string, args ...any) error {
	return &llm.BadReply{Reason: fmt.Sprintf(format, args...)}
}
