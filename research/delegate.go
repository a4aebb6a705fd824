package research

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"awr/internal/base/text"
)

const longestTask = 1500

// assignment is a task for a child, with the ID of a page to open or a query to send for it, if any.
type assignment struct{ Task, Open, Query string }

// vacancies is how many children the researcher may start at once.
func (s *researcher) vacancies() int {
	if s.depth >= s.limits.MaxDepth || s.whyNoChildren() != "" {
		return 0
	}
	return min(s.limits.MaxChildCallsPerAgent-s.children, s.limits.MaxParallel)
}

// whyNoChildren names the limit, other than depth, that keeps the researcher from delegating.
func (s *researcher) whyNoChildren() string {
	_, _, explores := s.budget.left()
	switch {
	case s.children >= s.limits.MaxChildCallsPerAgent:
		return "maxChildCallsPerAgent"
	case explores == 0 && len(s.library.read()) == 0:
		return "maxExplores"
	case !s.hasTimeForCall(s.depth + 2): // By then a child must have opened its page.
		return limitSeconds
	}
	// The decision to delegate costs a round too.
	needed := s.limits.reportCost(s.depth + 1)
	needed.rounds++
	return s.budget.lacks(needed)
}

// delegate runs a child for each assignment, all at once, and adds their reports. With thenDone, it
// returns those as one, if they have evidence.
func (s *researcher) delegate(ctx context.Context, assignments []assignment, thenDone bool) (*report, error) {
	room := min(s.limits.MaxChildCallsPerAgent-s.children, s.limits.MaxParallel)
	if len(assignments) == 0 {
		return nil, unusable("the list of tasks is empty")
	}
	starts := make([]lead, min(len(assignments), room))
	for i := range starts {
		var err error
		if starts[i], err = s.startOf(assignments[i]); err != nil {
			return nil, err
		}
	}
	var (
		running  sync.WaitGroup
		children []*researcher
		reports  = make([]*report, len(starts))
	)
	for i := range starts {
		if child := s.hire(assignments[i].Task); child != nil {
			children = append(children, child)
		}
	}
	for i, child := range children {
		running.Go(func() { reports[i] = child.serve(ctx, starts[i], assignments[i].Query) })
	}
	running.Wait()
	joined := &report{}
	for i, child := range children {
		joined.coverage = tidyNote(joined.coverage + " " + reports[i].coverage)
		joined.gaps, joined.next = firstOf(append(joined.gaps, reports[i].gaps...), maxGaps), firstOf(append(joined.next, reports[i].next...), maxNext)
		s.inherited = mergeFindings(s.inherited, reports[i].findings)
		s.transcript.observe("Report of researcher "+child.name+":", "Task: "+text.Clip(child.task, 200)+"\n"+reports[i].String())
	}
	if len(children) < len(assignments) {
		s.transcript.observe(fmt.Sprintf("The limits allowed only %d of your %d tasks to start.", len(children), len(assignments)), "")
	} else if joined.findings = slices.Clone(s.inherited); thenDone && joined.hasEvidence() {
		return joined, nil
	}
	return nil, nil
}

// startOf checks an assignment, and returns the page that it begins with, if any.
func (s *researcher) startOf(a assignment) (lead, error) {
	if !text.HasWord(a.Task) {
		return lead{}, unusable("a task is empty")
	}
	if id := strings.TrimSpace(a.Open); id == "" || id == "null" {
		if starts := s.library.listed(); s.library.engine == nil && s.depth == 0 && len(starts) == 1 {
			return starts[0], nil // There is nothing else that it could mean.
		}
		return lead{}, nil
	}
	start, err := s.library.lead(a.Open, s.page)
	if err != nil {
		return lead{}, unusable("%v", err)
	}
	if !s.library.canOpen(start.URL) {
		return lead{}, unusable("%s cannot be opened: %v", start.id, errNoExplores)
	}
	return start, nil
}

// hire makes a child with its report paid for, or returns nil if the budget cannot.
func (s *researcher) hire(task string) *researcher {
	reserve := s.limits.reportCost(s.depth + 1)
	if limit := s.budget.hold(reserve); limit != "" {
		s.stoppedBy = limit
		return nil
	}
	s.children++
	name := strings.TrimPrefix(s.name+"."+strconv.Itoa(s.children), leadName+".")
	child := s.newResearcher(name, s.depth+1, text.Clip(text.Line(task), longestTask))
	child.reserve = reserve
	child.transcript.observe("The user's question, for context: "+s.question+"\n\nYour task: "+child.task, "")
	return child
}

// serve does a child's work, and has a report to give whatever happens.
func (s *researcher) serve(ctx context.Context, start lead, query string) *report {
	s.tell("start", s.task)
	if start.URL != "" {
		if err := s.open(ctx, start, ""); err != nil {
			s.end("could not open its page")
			return &report{gaps: []string{err.Error()}}
		}
	} else if starts := s.library.listed(); s.library.engine == nil {
		s.transcript.observe("There is no search. These pages can be opened:", describeLeads(starts))
	} else if s.canSearch() {
		searching, cancel := s.until(ctx, s.depth+1)
		_ = s.search(searching, text.Line(query), "") // Without a fit query, it chooses its own.
		cancel()
	}
	final, err := s.work(ctx)
	if final == nil {
		gap := stoppedNote(s.stoppedBy)
		if err != nil {
			gap = tidyNote("A researcher failed: " + err.Error())
		}
		if ctx.Err() == nil {
			s.noteSetback(gap)
		}
		final = &report{gaps: []string{gap}}
	}
	final.findings = mergeFindings(final.findings, s.inherited)
	// One that could only search has its results to give, whether or not it names them.
	if s.children == 0 && len(final.next) == 0 && !final.hasEvidence() {
		final.next = firstOf(s.results, maxNext)
	}
	if s.page != nil {
		final.coverage = strings.TrimSpace(fmt.Sprintf("Read %s, %s. %s", s.page.ID, cmp.Or(s.page.Title, s.page.address), final.coverage))
	}
	return final
}
