package chat

import (
	"slices"
	"strings"
	"sync"

	"awr/internal/base/weburl"
	"awr/internal/pilot"
)

const mostUnfinished = 50

// unfinished remembers what the turns that did not finish may have sent. A client that has
// dropped never hears of it, and so cannot tell the model.
type unfinished struct {
	mu    sync.Mutex
	turns []*unfinishedTurn
}

type unfinishedTurn struct {
	id, message, place, note string
	// isTold is set once a later turn in the same place has had the note.
	isTold bool
}

// place is the browser that a turn acts in, or the site of a client's own page.
func (t *turn) place() string {
	if t.Context != nil {
		return "client " + weburl.Origin(t.Context.URL)
	}
	return t.Profile
}

// keep replaces what a turn may have sent.
func (u *unfinished) keep(t *turn, steps []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.turns = slices.DeleteFunc(u.turns, func(known *unfinishedTurn) bool { return known.id == t.id })
	if len(steps) > 0 {
		u.turns = append(u.turns[max(len(u.turns)+1-mostUnfinished, 0):], &unfinishedTurn{id: t.id, message: t.latest, place: t.place(), note: pilot.SentNote(steps)})
	}
}

// recall returns the notes for a turn: of those in its conversation, and of any before it in its place.
func (u *unfinished) recall(t *turn) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	var notes strings.Builder
	for _, known := range slices.Backward(u.turns) {
		isSaid := slices.ContainsFunc(t.Messages, func(m struct{ Role, Content string }) bool { return m.Content == known.message })
		if isHere := known.place == t.place(); isSaid || isHere && !known.isTold {
			known.isTold = known.isTold || isHere
			notes.WriteString("An earlier turn did not finish. " + known.note + "\n")
		}
	}
	return notes.String()
}
