package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"awr/internal/base/schema"
	"awr/internal/base/sockowner"
	"awr/internal/base/text"
	"awr/internal/service"
	"awr/output"
)

// serveUser refuses other users of the machine, unless there is a token to tell who may come in.
// Whoever wrote a file that awr merely found knows the token in it, so that one does not count.
func (s *Server) serveUser(w http.ResponseWriter, r *http.Request) {
	if s.config.Token == "" || s.config.TokenFoundAt != "" {
		if err := sockowner.CheckRequest(r.Context()); err != nil {
			w.Header().Set("Connection", "close")
			s.WriteError(w, output.Forbidden.Errorf("%w", err).
				WithHint("To let others in, start awr serve with AWR_TOKEN in its environment or in a file named by --env, and send 'Authorization: Bearer TOKEN'."))
			return
		}
	}
	s.ServeHTTP(w, r)
}

// admit reports whether a request may go on, and answers it if not.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) bool {
	if err := s.checkSender(r); err != nil {
		s.WriteError(w, err)
		return false
	}
	if _, pattern := s.mux.Handler(r); !s.hasToken(r) && !slices.Contains(s.open, pattern) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		s.writeFailure(w, http.StatusUnauthorized, output.Forbidden.Errorf("the token is missing or wrong").WithHint("Send the header 'Authorization: Bearer TOKEN'."), noFields)
		return false
	}
	if r.ContentLength > schema.MaxBytes {
		s.WriteError(w, schema.TooLarge())
		return false
	}
	return true
}

// checkSender keeps web pages out. A page cannot forge Origin or Sec-Fetch-Site, and one whose
// name was rebound to loopback still sends that name as Host. An exposed server has names that
// it cannot know, and relies on its token instead.
func (s *Server) checkSender(r *http.Request) error {
	if host := (&url.URL{Host: r.Host}).Hostname(); !s.config.Private && !s.isExposed() && !service.IsLoopback(host) {
		return output.Forbidden.Errorf("the Host %q is not this server", text.Clip(r.Host, 80)).WithHint("Address it as 127.0.0.1 or localhost.")
	}
	const hint = "Web pages may not drive this server. Call it from a program, without that header."
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return output.Forbidden.Errorf("the Origin %q is not this server", text.Clip(origin, 80)).WithHint(hint)
		}
	}
	for _, site := range r.Header.Values("Sec-Fetch-Site") {
		if site != "same-origin" && site != "none" {
			return output.Forbidden.Errorf("the request has Sec-Fetch-Site %q", text.Clip(site, 80)).WithHint(hint)
		}
	}
	return nil
}

func (s *Server) hasToken(r *http.Request) bool {
	if s.config.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Digests are compared, so that not even the length shows in the timing.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.config.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// isExposed reports whether other machines may reach the server.
func (s *Server) isExposed() bool {
	return !s.config.Private && !service.IsLoopback(s.config.BindAddress)
}
