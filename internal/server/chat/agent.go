package chat

import (
	"context"
	"strings"
	"time"

	"awr/internal/apitool"
	"awr/internal/base/secret"
	"awr/internal/base/weburl"
	"awr/internal/llm"
	"awr/internal/pilot"
)

// confirmPatience is how long a question waits for the person.
const confirmPatience = 10 * time.Minute

// act has the agent carry out the latest message.
func (t *turn) act(ctx context.Context) (status string, err error) {
	agent := &pilot.Agent{AllowPrivate: t.server.API.Service.Config().AllowPrivate, OnStep: t.sendStep}
	if agent.Model, err = llm.New(t.server.model(t.request)); err != nil {
		return "", err
	}
	if agent.Tools, err = apitool.Open(t.Collection); err != nil {
		return "", err
	}
	if t.Interactive {
		agent.Confirm = func(ctx context.Context, question string) (bool, error) {
			answer, err := t.ask(ctx, "confirm", fields{"content": question}, confirmPatience)
			return answer.Success, err
		}
	}
	if t.Context != nil {
		agent.Page = &clientPage{turn: t, context: t.Context, entered: map[string]string{}}
	} else {
		release, err := t.takeTab(ctx, agent)
		if err != nil {
			return "", err
		}
		defer release()
	}
	earlier := t.server.unfinished.recall(t) + t.earlier
	agent.OnSent = func(steps []string) { t.server.unfinished.keep(t, steps) }
	outcome := agent.Run(ctx, pilot.Task{Goal: t.latest, Earlier: earlier, OnToken: t.say})
	t.sendUsage(outcome.Usage.Input, outcome.Usage.Output)
	if outcome.Status == pilot.Done {
		if ctx.Err() == nil {
			t.server.unfinished.keep(t, nil)
		}
		return string(outcome.Status), nil
	}
	t.sent = pilot.SentNote(outcome.Sent)
	return string(outcome.Status), outcome.Cause()
}

// takeTab gives the agent a tab of the server's.
func (t *turn) takeTab(ctx context.Context, agent *pilot.Agent) (release func(), err error) {
	b, err := t.server.API.Service.Profile(t.Profile)
	if err != nil {
		return nil, err
	}
	if t.NewTab {
		tab, err := b.NewTab(ctx)
		if err != nil {
			return nil, err
		}
		t.TargetID = tab.ID()
	}
	// Addresses that the user writes are theirs to allow.
	fence := pilot.Fence{Sites: addressesIn(t.latest), AllowPrivate: t.server.API.Service.Config().AllowPrivate}
	page, err := pilot.NewTabPage(ctx, b.Browser, t.TargetID, t.URL, fence)
	if err != nil {
		return nil, err
	}
	agent.Page = page
	agent.Secrets, agent.Unbound = secret.Names()
	if t.Interactive {
		agent.HandOff = func(ctx context.Context, message string) error {
			return page.HandOff(ctx, message, func(liveURL string) { t.send("handoff", fields{"content": message, "url": liveURL}) })
		}
	}
	return page.Release, nil
}

func (t *turn) sendStep(step pilot.Step) {
	if step.Result == "" {
		t.send("tool_start", fields{"tool": step.Action, "input": step.Input, "maySend": step.MaySend})
	} else {
		t.send("tool_end", fields{"tool": step.Action, "output": step.Result, "ok": step.OK})
	}
}

// addressesIn returns the web addresses that a message spells out with their scheme.
func addressesIn(message string) (addresses []string) {
	for word := range strings.FieldsSeq(message) {
		if address, ok := weburl.Normalize(strings.Trim(word, `"'<>()[].,;!?`)); ok && weburl.IsWeb(address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
