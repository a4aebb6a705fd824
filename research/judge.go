package research

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"awr/internal/base/text"
	"awr/internal/llm"
)

//go:embed prompts/judge.txt
var judgePrompt string

// claimsPerCall keeps a judge's reply within its limit.
const claimsPerCall = 50

var judgeActions = []llm.Action{{Name: "verdicts", Description: "Give one for each claim.", Fields: []llm.Field{{Name: "verdicts", Type: llm.ListOf(llm.Object(
	llm.Field{Name: "claim", Type: llm.Integer},
	llm.Field{Name: "lacks", Type: llm.String, Description: "what its quotes do not show, or \"\""},
	llm.Field{Name: "verdict", Type: llm.Enum(Supported, Unsupported, noClaim)},
))}}}}

type ruling struct{ verdict, fault string }

// String is the claim as the judge reads it.
func (c *claim) String() string {
	var ids []string
	for _, e := range c.cited {
		ids = append(ids, e.id)
	}
	written := c.says + "\n   Quotes: " + cmp.Or(strings.Join(ids, ", "), "none")
	if c.about != "" {
		written += "\n   Place: " + c.about
	}
	return written
}

// judge has a call that sees no page and no conversation decide what code has let pass.
func (s *researcher) judge(ctx context.Context, claims []*claim) {
	isOpen := func(c *claim) bool { return c.verdict == "" && s.rulings[c.String()] == ruling{} }
	for tries := 0; tries < 2 && !s.noJudge && slices.ContainsFunc(claims, func(c *claim) bool { return len(c.cited) > 0 }); tries++ {
		open := slices.DeleteFunc(slices.Clone(claims), func(c *claim) bool { return !isOpen(c) })
		for batch := range slices.Chunk(open, claimsPerCall) {
			if err := s.askJudge(ctx, batch); err != nil && !errors.As(err, new(*llm.BadReply)) {
				tries++
				break
			}
		}
	}
	for _, c := range claims {
		ruled := s.rulings[c.String()]
		switch c.isJudged = ruled.verdict != ""; {
		case c.verdict != "":
		case len(c.cited) == 0 && (ruled.verdict == noClaim || ruled.verdict == "" && c.isFrame()):
			c.verdict = noClaim
		case len(c.cited) == 0:
			c.verdict, c.fault = Unsupported, "it cites no evidence"
		case ruled.verdict == Unsupported:
			c.verdict, c.fault = Unsupported, cmp.Or(ruled.fault, "its quotes do not show it")
		case ruled.verdict == Supported:
			c.verdict = Supported
		case ruled.verdict == noClaim && c.isQuiet:
			c.verdict = noClaim
		default:
			c.verdict = Quoted
		}
	}
}

// isFrame recognises a heading, or a line that leads into a list.
func (c *claim) isFrame() bool {
	return c.about == aHeading || strings.HasSuffix(strings.Trim(c.says, "*"), ":")
}

func (s *researcher) askJudge(ctx context.Context, claims []*claim) error {
	var quotes, listed []string
	for i, c := range claims {
		for _, e := range c.cited {
			if !slices.Contains(quotes, e.String()) {
				quotes = append(quotes, e.String())
			}
		}
		listed = append(listed, fmt.Sprint(i+1, ". ", c))
	}
	request := llm.Request{Actions: judgeActions, MaxOutputTokens: s.limits.replyTokens(), Messages: []llm.Message{
		{Role: llm.System, Content: judgePrompt + "\n" + llm.Describe(judgeActions)},
		{Role: llm.User, Content: "The question, which is no evidence: " + s.question + "\n\nQuotes:\n" + llm.Untrusted(strings.Join(quotes, "\n")) + "\n\nClaims:\n" + llm.Untrusted(strings.Join(listed, "\n"))},
	}}
	held := cost{1, llm.SchemaTokens(judgeActions) + text.Tokens(request.Messages[0].Content+request.Messages[1].Content) + 2*turnOverhead + request.MaxOutputTokens}
	s.budget.release(s.judgeReserve)
	s.judgeReserve = cost{}
	if limit := s.budget.hold(held); limit != "" {
		s.stoppedBy = limit
		return errSpent
	}
	limited, cancel := s.until(ctx, 0)
	defer cancel()
	reply, err := s.ask(limited, call{request: request, held: held})
	var ruled struct {
		Verdicts []struct {
			Claim          int
			Lacks, Verdict string
		}
	}
	if err == nil && json.Unmarshal(reply.Decision.Args, &ruled) == nil {
		for _, v := range ruled.Verdicts {
			// Of two verdicts on one claim, a no stands.
			if v.Claim >= 1 && v.Claim <= len(claims) && s.rulings[claims[v.Claim-1].String()].verdict != Unsupported {
				s.rulings[claims[v.Claim-1].String()] = ruling{v.Verdict, tidyNote(v.Lacks)}
			}
		}
	}
	return err
}
