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
	// judgeReserve is set aside for the check of the lead's answer, and rulings has the verdicts so far.
	judgeReserve cost
	rulings      map[string]ruling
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
	return &researcher{run: r, name: name, depth: depth, task: task, rulings: map[string]ruling{}}
}

func (r *run) newLead() *researcher {
	lead := r.newResearcher(leadName, 0, r.question)
	lead.tell("start", r.question)
	if r.conversation != "" {
		lead.transcript.observe("The conversation so far, which says what the question means but is no evidence:", r.conversation)
	}
	if r.earlier != nil {
		lead.transcript.observe("This follows an earlier question. You may cite its evidence, and have its pages read again:", r.library.describeEarlier(r.earlier))
	}
	if lead.transcript.observe("The question: "+r.question, ""); r.schema != nil {
		lead.transcript.observe("The user also wants data that fits this JSON Schema. Have each of its values quoted, and leave out or make null what is not found:\n"+r.schema.String(), "")
	}
	if r.library.engine == nil {
		lead.transcript.observe("There is no search.", "")
	}
	if starts := r.library.listed(); len(starts) > 0 {
		lead.transcript.observe("The user chose these pages to start from:", describeLeads(starts))
	}
	if lead.stoppedBy = r.budget.hold(r.limits.reportCost(0)); lead.stoppedBy == "" {
		lead.reserve = r.limits.reportCost(0)
	}
	// With room for less than a search, a report, the answer and this, the research comes first.
	if judging := r.limits.reportCost(1); !r.noJudge && r.budget.lacks(cost{3, 3 * judging.tokens}) == "" && r.budget.hold(judging) == "" {
		lead.judgeReserve = judging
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
		s.end(fmt.Sprintf("reported %d claims", len(final.findings)+len(cmp.Or(final.answer, &answer{}).claims)))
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
	s.budget.release(s.judgeReserve)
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
		Find     string
		Sections []int
		Tasks    []assignment
		ThenDone bool `json:"then_done"`
		assignment
		draft
	}
	var written writing
	if json.Unmarshal(decision.Args, &arguments) != nil || json.Unmarshal(decision.Args, &written) != nil {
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
		return nil, s.readSections(ctx, arguments.Open, arguments.Sections, arguments.Find)
	case delegateAction.Name:
		return s.delegate(ctx, []assignment{arguments.assignment}, arguments.ThenDone)
	case parallelAction.Name:
		return s.delegate(ctx, arguments.Tasks, arguments.ThenDone)
	}
	if s.depth == 0 {
		return s.finishAnswer(ctx, written), nil
	}
	return s.finish(ctx, arguments.draft), nil
}

// finish checks a report. If citations fail, it sends them back once and returns nil.
func (s *researcher) finish(ctx context.Context, written draft) *report {
	checked, faults := s.check(ctx, written)
	if s.keep(checked.findings); s.draft != nil {
		checked.findings = mergeFindings(checked.findings, s.draft.findings)
		checked.gaps = append(checked.gaps, firstOf(faults, maxGaps)...)
	}
	if len(faults) == 0 || s.draft != nil {
		return checked
	}
	s.draft = checked
	s.transcript.observe("These quotes failed the check. The others are kept, so report again with only these, corrected or left out.", strings.Join(faults, "\n"))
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
