package chat

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"awr/internal/base/secret"
	"awr/output"
)

// keeper writes a turn into its conversation as it goes.
type keeper struct {
	server *Server
	id     string
	mask   *secret.Mask
	turn   keptTurn
	// sites, tab and url are as in [conversation].
	sites    []string
	tab, url string
	// isStored is set after the first save. A conversation that is gone since was deleted.
	isStored bool
}

func (s *Server) newKeeper(ctx context.Context, t *turn) (*keeper, error) {
	c, err := loadConversation(t.Conversation)
	if errors.Is(err, output.NotFound) {
		c, err = &conversation{}, nil
	} else if err != nil {
		return nil, err
	}
	k := &keeper{server: s, id: t.Conversation, turn: keptTurn{ID: t.id, Message: t.latest, Mode: t.Mode}, sites: c.Sites, tab: c.Tab, url: c.URL}
	mask, _ := s.masks.LoadOrStore(k.id, new(secret.Mask))
	k.mask = mask.(*secret.Mask)
	for _, message := range t.Messages {
		if message.Role == "user" {
			learnStated(k.mask, message.Content)
		}
	}
	names, _ := secret.Names()
	for _, name := range names {
		if found, err := secret.Lookup(ctx, secret.Ref{Name: name}); err == nil {
			k.mask.AddSecret(found.Reveal())
		}
	}
	for _, value := range []string{s.API.Service.Config().Token, s.model(t.request).APIKey} {
		if value != "" {
			k.mask.AddSecret(value)
		}
	}
	return k, errors.Join(err, k.save())
}

// note keeps an event, and saves at those that a crash must not lose.
func (k *keeper) note(event fields) error {
	events := k.turn.Events
	switch kind := event["type"]; {
	case kind == "confirm" || kind == "handoff" || kind == "tab":
		return nil
	case kind == "token" && len(events) > 0 && events[len(events)-1]["type"] == kind:
		events[len(events)-1]["content"] = events[len(events)-1]["content"].(string) + event["content"].(string)
		return nil
	}
	kept := maps.Clone(event)
	delete(kept, "html")
	k.turn.Events = append(k.turn.Events, kept)
	return k.save()
}

func (k *keeper) save() error {
	k.server.saving.Lock()
	defer k.server.saving.Unlock()
	c, err := loadConversation(k.id)
	switch isAbsent := errors.Is(err, output.NotFound); {
	case isAbsent && k.isStored:
		return nil
	case isAbsent:
		c = &conversation{ID: k.id}
	case err != nil:
		return err
	}
	if at := slices.IndexFunc(c.Turns, func(turn keptTurn) bool { return turn.ID == k.turn.ID }); at >= 0 {
		c.Turns[at] = k.turn
	} else {
		c.Turns = append(c.Turns, k.turn)
	}
	c.Sites, c.Tab, c.URL, k.isStored = k.sites, k.tab, k.url, true
	return c.save(k.mask)
}

// running has a channel for each conversation with a turn under way, which is closed at its end.
type running struct{ sync.Map }

func (r *running) begin(id string) (end func()) {
	ended := make(chan struct{})
	r.Store(id, ended)
	return func() { r.CompareAndDelete(id, ended); close(ended) }
}

func (r *running) await(ctx context.Context, id string) {
	if ended, isRunning := r.Load(id); isRunning {
		select {
		case <-ended.(chan struct{}):
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
}
