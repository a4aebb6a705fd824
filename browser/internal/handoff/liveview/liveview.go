// Package liveview shows a page to a person in another browser, and passes on their input.
package liveview

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Lifetime is how long the token lasts after the person's last input.
const Lifetime = 30 * time.Minute

// maxInputBytes bounds one batch of input, pasted text included.
const maxInputBytes = 1 << 20

//go:embed index.html view.css view.js
var assets embed.FS

// Scene is what the person sees.
type Scene struct {
	Message string `json:"message"`
	URL     string `json:"url"`
	// Picture is a JPEG in base64, of a page that is Width by Height CSS pixels.
	Picture string  `json:"picture"`
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
	Dialog  *Dialog `json:"dialog"`
}

// Dialog is a question that the page asks.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Input is one thing that the person did.
type Input struct {
	// Kind is "move", "down", "up", "wheel", "key", "text", "accept", "dismiss" or "done".
	Kind                 string
	X, Y, DeltaX, DeltaY float64
	Button, Clicks       int
	Key, Text            string
	Modifiers            []string
}

// View is an HTTP handler that answers only under its secret path.
type View struct {
	token  string
	handle func(Input)
	expiry *time.Timer
	// open ends with the token.
	open context.Context

	mu    sync.Mutex
	scene Scene
	// changed is closed and replaced whenever the scene changes.
	changed chan struct{}
}

// New returns a view that passes input to handle until ctx ends. If the token runs out first,
// it calls expire.
func New(ctx context.Context, handle func(Input), expire func()) *View {
	open, shut := context.WithCancel(ctx)
	v := &View{token: rand.Text(), handle: handle, open: open, changed: make(chan struct{})}
	v.expiry = time.AfterFunc(Lifetime, func() { shut(); expire() })
	context.AfterFunc(ctx, func() { v.expiry.Stop() })
	return v
}

// Path is where the view is served.
func (v *View) Path() string { return "/" + v.token + "/" }

// Update changes the scene.
func (v *View) Update(change func(*Scene)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change(&v.scene)
	close(v.changed)
	v.changed = make(chan struct{})
}

func (v *View) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if subtle.ConstantTimeCompare([]byte(token), []byte(v.token)) != 1 || v.open.Err() != nil || !isOwn(r) {
		http.Error(w, "This link is wrong or has expired.", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case name == "scenes":
		v.stream(w, r)
	case name == "input" && r.Method == http.MethodPost:
		v.receive(w, r)
	case r.URL.Path == "/"+token:
		http.Redirect(w, r, v.Path(), http.StatusFound)
	default:
		http.StripPrefix("/"+token, http.FileServerFS(assets)).ServeHTTP(w, r)
	}
}

// isOwn refuses other sites. Any loopback port will do, since a tunnel may change it.
func isOwn(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	origin := r.Header.Get("Origin")
	return (host == "localhost" || net.ParseIP(host).IsLoopback()) && (origin == "" || origin == "http://"+r.Host)
}

// stream sends the latest scene whenever the last has gone out, so a slow link skips frames.
func (v *View) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		v.mu.Lock()
		scene, changed := v.scene, v.changed
		v.mu.Unlock()
		encoded, _ := json.Marshal(scene) // Plain structs always encode.
		fmt.Fprintf(w, "data: %s\n\n", encoded)
		_ = http.NewResponseController(w).Flush() // A client that has left ends the request.
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		case <-v.open.Done():
			fmt.Fprint(w, "event: end\ndata:\n\n")
			return
		}
	}
}

func (v *View) receive(w http.ResponseWriter, r *http.Request) {
	var inputs []Input
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxInputBytes)).Decode(&inputs); err != nil {
		http.Error(w, "The input is too long, or is not a JSON list.", http.StatusBadRequest)
		return
	}
	v.expiry.Reset(Lifetime)
	for _, input := range inputs {
		v.handle(input)
	}
}
