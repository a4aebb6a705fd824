package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"awr/internal/base/liveview"
	"awr/internal/base/secret"
	"awr/internal/base/weburl"
	"awr/internal/pilot"
	"awr/internal/service"
	"awr/output"
)

// takeTab gives the agent a tab of the server's.
func (t *turn) takeTab(ctx context.Context, agent *pilot.Agent) (release func(), err error) {
	b, err := t.server.API.Service.Profile(t.Profile)
	if err != nil {
		return nil, err
	}
	// Addresses that the user writes are theirs to allow.
	fence := pilot.Fence{Sites: t.addressesSoFar(), AllowPrivate: t.server.API.Service.Config().AllowPrivate}
	if t.kept != nil {
		t.server.takeBack()
		fence.Sites = append(fence.Sites, t.kept.sites...)
	}
	page, err := t.openPage(ctx, b, fence)
	if err != nil {
		return nil, err
	}
	agent.Page = page
	if agent.Secrets, agent.Unbound = secret.Names(); !t.Interactive {
		return page.Release, nil
	}
	agent.AllowSite = t.allowSite
	agent.HandOff = func(ctx context.Context, message string) error {
		return page.HandOff(ctx, message, func(liveURL string) { t.send("handoff", fields{"content": message, "url": liveURL}) })
	}
	if t.kept == nil {
		return page.Release, nil
	}
	shown := &shownTab{turn: t, page: page, profile: b.Name}
	shown.follow()
	agent.HandOff, agent.OnTarget, agent.TakeOver = shown.handOff, shown.aim, t.takeOver
	agent.OnStep = func(step pilot.Step) { shown.follow(); t.sendStep(step) }
	return func() { page.Release(); shown.leave() }, nil
}

// openPage replaces a conversation's tab that is lost, as after a restart.
func (t *turn) openPage(ctx context.Context, b *service.Browser, fence pilot.Fence) (*pilot.TabPage, error) {
	if t.kept != nil && !t.NewTab {
		if _, err := b.Tab(ctx, t.TargetID); errors.Is(err, output.NotFound) || errors.Is(err, output.Crashed) {
			if t.NewTab = true; t.kept.tab == b.Name+" "+t.TargetID && weburl.IsWeb(t.kept.url) {
				t.URL = cmp.Or(t.URL, t.kept.url)
			}
			t.send("notice", fields{"content": "The tab was closed, so this goes on in a new one."})
		}
	}
	if t.NewTab {
		tab, err := b.NewTab(ctx)
		if err != nil {
			return nil, err
		}
		t.TargetID = tab.ID()
	}
	return pilot.NewTabPage(ctx, b.Browser, t.TargetID, t.URL, fence)
}

func (t *turn) allowSite(ctx context.Context, origin string) (bool, error) {
	answer, err := t.ask(ctx, "confirm", fields{"content": "leave this site for " + origin, "site": origin}, confirmPatience)
	if answer.Success && t.kept != nil && !slices.Contains(t.kept.sites, origin) {
		t.kept.sites = append(t.kept.sites, origin)
	}
	return answer.Success, err
}

// shownTab keeps the chat's screen on the tab that the agent is in.
type shownTab struct {
	*turn
	page    *pilot.TabPage
	profile string
	screen  *screen
}

func (s *shownTab) follow() {
	tab := s.page.Tab()
	if s.kept.tab, s.kept.url, s.target = s.profile+" "+tab.ID(), tab.URL(), nil; s.screen != nil && s.screen.tab == tab {
		s.screen.Update(func(scene *liveview.Scene) {
			if scene.URL != s.kept.url || scene.IsYours {
				scene.Mark = nil
			}
		})
		return
	}
	s.leave()
	s.screen = s.server.screenOf(tab)
	s.screen.change(func() { s.screen.turn = s.turn })
	s.send("tab", fields{"profile": s.profile, "targetId": tab.ID()})
}

func (s *shownTab) leave() {
	if s.screen != nil {
		s.screen.change(func() { s.screen.turn = nil })
		s.screen.Update(func(scene *liveview.Scene) { scene.Mark = nil })
	}
}

// aim marks an element, and keeps a picture of it for any question, since a page that waits gives none.
func (s *shownTab) aim(ctx context.Context, ref string) {
	if scene, err := s.page.Tab().Internals().Aim(ctx, ref, s.maySend); err == nil {
		s.screen.Update(func(shown *liveview.Scene) { shown.Mark = scene.Mark })
		s.target = &scene
	}
}

func (s *shownTab) handOff(ctx context.Context, message string) error {
	s.screen.change(func() { s.screen.isLent = true })
	defer s.screen.change(func() { s.screen.isLent = false })
	if message == pilot.TakenOver {
		message = yoursMessage
	}
	return s.page.HandOffIn(ctx, &s.screen.View, message, func(string) { s.send("handoff", fields{"content": message}) })
}
