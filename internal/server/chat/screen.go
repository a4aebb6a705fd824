package chat

import (
	"context"
	"net/http"
	"sync"
	"time"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/base/liveview"
	"awr/output"
)

const yoursMessage = "The page is yours. Hand it back when you have finished."

// screen is a tab as the chat shows it. It is watched only while somebody looks.
type screen struct {
	liveview.View
	tab *browser.Tab

	mu       sync.Mutex
	watchers int
	// stopWatching is nil while the tab is not watched, as it is not while a person has it.
	stopWatching func()
	isLent       bool
	// turn is the one that acts in the tab. taken is a hand-off that began without any.
	turn  *turn
	taken live.Handoff
}

func (s *Server) screenOf(tab *browser.Tab) *screen {
	s.screensMu.Lock()
	defer s.screensMu.Unlock()
	if s.screens == nil {
		s.screens = map[*browser.Tab]*screen{}
	}
	for other, known := range s.screens {
		if known.mu.Lock(); other != tab && known.watchers == 0 && known.turn == nil && !known.isLent {
			delete(s.screens, other)
		}
		known.mu.Unlock()
	}
	if s.screens[tab] == nil {
		s.screens[tab] = &screen{tab: tab}
	}
	return s.screens[tab]
}

func (s *Server) screenFor(r *http.Request) (*screen, error) {
	b, err := s.API.Service.Peek(r.URL.Query().Get("profile"))
	if err != nil {
		return nil, err
	}
	id := r.URL.Query().Get("targetId")
	if id == "" {
		return nil, output.Usage.Errorf("missing targetId")
	}
	if lent := s.lentScreen(id); lent != nil {
		return lent, nil
	}
	tab, err := b.FindTab(id)
	if err != nil {
		return nil, err
	}
	return s.screenOf(tab), nil
}

// lentScreen finds a tab's screen while a person has it. They may go on in a popup after that tab has closed.
func (s *Server) lentScreen(id string) (lent *screen) {
	s.screensMu.Lock()
	defer s.screensMu.Unlock()
	for tab, known := range s.screens {
		if known.mu.Lock(); known.isLent && tab.ID() == id {
			lent = known
		}
		known.mu.Unlock()
	}
	return lent
}

// change applies a change, and then starts or stops the watch to fit.
func (s *screen) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	switch isWanted := s.watchers > 0 && !s.isLent; {
	case isWanted && s.stopWatching == nil:
		ctx, cancel := context.WithCancel(context.Background())
		s.stopWatching = cancel
		go func() {
			if _ = s.tab.Internals().Watch(ctx, &s.View); ctx.Err() == nil { // Whatever went wrong, there is no picture.
				s.Update(func(scene *liveview.Scene) { scene.Picture, scene.Veil = "", "This tab has closed." })
			}
		}()
	case !isWanted && s.stopWatching != nil:
		s.stopWatching()
		s.stopWatching = nil
	}
}

func (s *Server) watchScreen(w http.ResponseWriter, r *http.Request) {
	screen, err := s.screenFor(r)
	if err != nil {
		s.API.WriteError(w, err)
		return
	}
	screen.change(func() { screen.watchers++ })
	defer screen.change(func() { screen.watchers-- })
	screen.Stream(context.Background(), w, r)
}

func (s *Server) receiveInput(w http.ResponseWriter, r *http.Request) {
	if screen, err := s.screenFor(r); err != nil {
		s.API.WriteError(w, err)
	} else {
		screen.Receive(w, r)
	}
}

// takeOver gives a person the tab. An agent that works in it stops for them, once its step has ended.
func (s *Server) takeOver(r *http.Request) (any, error) {
	screen, err := s.screenFor(r)
	for err == nil {
		var acting *turn
		isLent := false
		if screen.change(func() { acting, isLent = screen.turn, screen.isLent }); isLent {
			break
		} else if acting == nil {
			return fields{"ok": true}, screen.lend()
		}
		select {
		case acting.takeOver <- struct{}{}:
			return fields{"ok": true}, nil
		case <-r.Context().Done():
			err = r.Context().Err()
		case <-time.After(100 * time.Millisecond): // The turn may have ended.
		}
	}
	return fields{"ok": true}, err
}

func (s *screen) lend() error {
	handoff, err := s.tab.Internals().HandOffIn(&s.View, yoursMessage)
	if err == nil {
		s.change(func() { s.taken, s.isLent = handoff, true })
		go func() {
			<-handoff.Ended()
			s.change(func() {
				if s.taken == handoff {
					s.taken, s.isLent = nil, false
				}
			})
		}()
	}
	return err
}

// takeBack ends each hand-off that began without a turn, since a new message means that the person has finished.
func (s *Server) takeBack() {
	s.screensMu.Lock()
	defer s.screensMu.Unlock()
	for _, screen := range s.screens {
		var taken live.Handoff
		if screen.change(func() { taken = screen.taken }); taken != nil {
			taken.Cancel()
		}
	}
}
