package research

import (
	"cmp"
	"context"
	"errors"
	"time"

	"awr/internal/base/text"
	"awr/internal/llm"
)

var (
	// errSpent means that the limits allow a researcher no further call.
	errSpent = errors.New("no call is left")
	// errAskAgain means that a call came to nothing, but a different one may not.
	errAskAgain = errors.New("ask again")
)

// call is a model call that the budget has allowed.
type call struct {
	request llm.Request
	held    cost
	// dueAs is the depth whose deadline applies.
	dueAs int
}

// promptTokens estimates the size of the call's prompt.
func (c call) promptTokens() int { return c.held.tokens - c.request.MaxOutputTokens }

// decide asks the model for the researcher's next action.
func (s *researcher) decide(ctx context.Context) (llm.Decision, error) {
	planned, ok := s.planTurn()
	if !ok {
		if planned, ok = s.planReport(); !ok {
			return llm.Decision{}, errSpent
		}
	}
	limited, cancel := s.until(ctx, planned.dueAs)
	defer cancel()
	reply, err := s.ask(limited, planned)
	if reply.Text != "" {
		s.transcript.reply(reply.Text)
	}
	switch {
	case err == nil || ctx.Err() != nil:
	case limited.Err() != nil:
		s.stoppedBy, err = limitSeconds, errAskAgain
	case errors.Is(err, llm.ErrContextOverflow):
		if sent := planned.promptTokens(); sent > smallestWindow {
			s.window.Store(min(s.window.Load(), int64(max(sent*2/3, smallestWindow))))
			err = errAskAgain
		}
	case llm.IsPermanent(err):
		s.abort(err)
	}
	return reply.Decision, err
}

// planTurn plans an ordinary turn, unless only a report is left to do.
func (s *researcher) planTurn() (call, bool) {
	if s.stoppedBy == "" && !s.hasTimeForCall(s.depth+1) {
		s.stoppedBy = limitSeconds
	}
	actions := s.actions()
	onlyReport := len(actions) == 0 || len(actions) == 1 && s.mayReport()
	if onlyReport && s.draft == nil {
		s.stoppedBy = cmp.Or(s.stoppedBy, s.whyNoChildren())
	}
	// A repair keeps the schema of the call before it, and with that the cache.
	if onlyReport || s.stoppedBy != "" {
		return call{}, false
	}
	request, tokens := s.request(actions, int(s.window.Load()))
	held := cost{1, tokens}
	s.stoppedBy = s.budget.hold(held)
	return call{request, held, s.depth + 1}, s.stoppedBy == ""
}

// planReport plans a call that can only report: from the reserve, or else from what is free.
func (s *researcher) planReport() (call, bool) {
	if !s.mayReport() {
		return call{}, false
	}
	if !time.Now().Before(s.due(s.depth)) {
		s.stoppedBy = limitSeconds
		return call{}, false
	}
	held := s.reserve
	if s.reserve = (cost{}); held.rounds == 0 {
		held = cost{rounds: 1}
		if limit := s.budget.hold(held); limit != "" {
			s.stoppedBy = limit
			return call{}, false
		}
	}
	actions := []llm.Action{s.done()}
	request, tokens := s.request(actions, int(s.window.Load()))
	if held = s.budget.resize(held, tokens); held.tokens < tokens {
		if request, tokens = s.request(actions, held.tokens-s.limits.replyTokens()); held.tokens < tokens {
			s.budget.release(held)
			s.stoppedBy = limitTokens
			return call{}, false
		}
		held = s.budget.resize(held, tokens)
	}
	return call{request, held, s.depth}, true
}

// request fits the transcript to a window, and returns the most that the call can cost.
func (s *researcher) request(actions []llm.Action, window int) (llm.Request, int) {
	schema := llm.SchemaTokens(actions)
	messages, tokens := s.transcript.prompt(s.instructions(actions), s.menu(actions), window-schema)
	request := llm.Request{Messages: messages, Actions: actions, MaxOutputTokens: s.limits.replyTokens()}
	return request, tokens + schema + request.MaxOutputTokens
}

// ask makes a planned call, and charges and logs it.
func (s *researcher) ask(ctx context.Context, planned call) (llm.Reply, error) {
	select {
	case s.calls <- struct{}{}:
		defer func() { <-s.calls }()
	case <-ctx.Done():
		s.budget.release(planned.held)
		return llm.Reply{}, ctx.Err()
	}
	began := time.Now()
	reply, err := s.model.Complete(ctx, planned.request)
	if err == nil {
		s.lastCall.Store(int64(time.Since(began)))
	}
	s.budget.charge(planned.held, planned.promptTokens(), reply.Usage)

	event := Event{Kind: "call", Researcher: s.name, Depth: s.depth, Text: reply.Decision.Action, Reply: reply.Text, Usage: new(usageOf(reply.Usage))}
	if event.Usage.Rounds = 1; err != nil {
		event.Text = "failed: " + text.Line(err.Error())
	}
	for _, message := range planned.request.Messages {
		event.Messages = append(event.Messages, Message{string(message.Role), message.Content})
	}
	s.emit(event)
	return reply, err
}
