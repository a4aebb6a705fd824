package liveview

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// Link is an HTTP handler that serves a view on a page of its own, only under its secret path.
type Link struct {
	view  *View
	token string
	// open ends with the token.
	open context.Context
}

// NewLink serves a view until ctx ends.
func NewLink(ctx context.Context, view *View) *Link { return &Link{view, rand.Text(), ctx} }

// Path is where the view is served.
func (l *Link) Path() string { return "/" + l.token + "/" }

func (l *Link) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if subtle.ConstantTimeCompare([]byte(token), []byte(l.token)) != 1 || l.open.Err() != nil || !isOwn(r) {
		http.Error(w, "This link is wrong or has expired.", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-store")
	if strings.HasSuffix(name, ".js") { // The system's table of types may say otherwise.
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	}
	switch {
	case name == "scenes":
		l.view.Stream(l.open, w, r)
	case name == "input" && r.Method == http.MethodPost:
		l.view.Receive(w, r)
	case r.URL.Path == "/"+token:
		http.Redirect(w, r, l.Path(), http.StatusFound)
	default:
		http.ServeFileFS(w, r, Assets, "page/"+cmp.Or(name, "index.html"))
	}
}

// isOwn refuses other sites. Any loopback port will do, since a tunnel may change it.
func isOwn(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	origin := r.Header.Get("Origin")
	return (host == "localhost" || net.ParseIP(host).IsLoopback()) && (origin == "" || origin == "http://"+r.Host)
}
