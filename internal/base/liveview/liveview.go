// Package liveview shows a page to a person in another browser, and passes on their input.
package liveview

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// Lifetime is how long a person keeps the page after their last input.
const Lifetime = 30 * time.Minute

// maxInputBytes bounds one batch of input, pasted text included.
const maxInputBytes = 1 << 20

// Assets are the view's own page, in the folder "page". Another page can use its screen.js and screen.css.
//
//go:embed page
var Assets embed.FS

// Scene is what the person sees.
type Scene struct {
	Message string `json:"message"`
	// Warning says why Done was not taken.
	Warning string `json:"warning,omitempty"`
	URL     string `json:"url"`
	// Picture is a JPEG in base64, of a page that is Width by Height CSS pixels. Without one, Veil may say why.
	Picture string  `json:"picture"`
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
	Veil    string  `json:"veil,omitempty"`
	// Mark is the element that an agent is using.
	Mark *Box `json:"mark,omitempty"`
	// IsYours is set while the page takes input. Only then are there Tabs and a Dialog.
	IsYours bool    `json:"isYours"`
	Tabs    []Tab   `json:"tabs,omitempty"`
	Dialog  *Dialog `json:"dialog"`
}

// Box is a part of the picture, in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Tab is one that the person may use.
type Tab struct {
	ID      string `json:"id"`
	URL     string `json:"url"`
	IsShown bool   `json:"isShown"`
	// CanClose is not set for the tab that they were given, in which the work goes on after them.
	CanClose bool `json:"canClose"`
}

// Dialog is what a browser draws outside the page, and so is in no picture.
type Dialog struct {
	// Type is that of a page's question, or "select", "file", or an input's that has a picker.
	Type    string `json:"type"`
	Message string `json:"message"`
	// Value is the answer to begin with. For a select it is the index of one of Options.
	Value   string   `json:"value,omitempty"`
	Options []Option `json:"options,omitempty"`
	// Multiple is set if several files may be given.
	Multiple bool `json:"multiple,omitempty"`
}

// Option is one of a select's.
type Option struct {
	Label    string `json:"label"`
	Disabled bool   `json:"disabled"`
}

// Input is one thing that the person did.
type Input struct {
	// Kind is "move", "down", "up", "wheel", "key", "text" or "compose" in the page; "back", "forward",
	// "reload", "go", "show", "close" or "size" around it; "file", "accept" or "dismiss" in a dialog; or "done".
	Kind                 string
	X, Y, DeltaX, DeltaY float64
	Button, Clicks       int
	Key, Text            string
	Modifiers            []string
	// Data is the next part of the file that Text names.
	Data []byte
}

// View holds a scene for any number of watchers. The zero value is ready.
type View struct {
	mu    sync.Mutex
	scene Scene
	// changed is closed whenever the scene changes.
	changed chan struct{}
	// handle takes input while it is not nil.
	handle func(Input)
}

// Update changes the scene.
func (v *View) Update(change func(*Scene)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if change(&v.scene); v.changed != nil {
		close(v.changed)
		v.changed = nil
	}
}

// Scene returns the latest, and a channel that is closed at the next.
func (v *View) Scene() (Scene, <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.changed == nil {
		v.changed = make(chan struct{})
	}
	return v.scene, v.changed
}

// Take passes input to handle until release is called. After a [Lifetime] without any, it calls expire.
func (v *View) Take(handle func(Input), expire func()) (release func()) {
	expiry := time.AfterFunc(Lifetime, expire)
	v.Update(func(s *Scene) {
		s.IsYours, s.Mark, v.handle = true, nil, func(input Input) { expiry.Reset(Lifetime); handle(input) }
	})
	return func() {
		expiry.Stop()
		v.Update(func(s *Scene) { s.IsYours, s.Tabs, s.Dialog, s.Warning, v.handle = false, nil, nil, "", nil })
	}
}

// Stream sends the latest scene whenever the last has gone out, so a slow link skips frames. Once
// open has ended, it sends the last message as the event "end".
func (v *View) Stream(open context.Context, w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		scene, changed := v.Scene()
		encoded, _ := json.Marshal(scene) // Plain structs always encode.
		fmt.Fprintf(w, "data: %s\n\n", encoded)
		_ = http.NewResponseController(w).Flush() // A client that has left ends the request.
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		case <-open.Done():
			scene, _ = v.Scene()
			encoded, _ = json.Marshal(Scene{Message: scene.Message})
			fmt.Fprintf(w, "event: end\ndata: %s\n\n", encoded)
			return
		}
	}
}

// Receive takes a batch of input.
func (v *View) Receive(w http.ResponseWriter, r *http.Request) {
	var inputs []Input
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxInputBytes)).Decode(&inputs); err != nil {
		http.Error(w, "The input is too long, or is not a JSON list.", http.StatusBadRequest)
		return
	}
	for _, input := range inputs {
		v.mu.Lock()
		handle := v.handle
		if v.mu.Unlock(); handle != nil {
			handle(input)
		}
	}
}
