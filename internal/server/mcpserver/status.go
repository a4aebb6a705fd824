package mcpserver

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"awr/browser"
	"awr/internal/base/logins"
	"awr/internal/base/weburl"
	"awr/internal/service"
	"awr/output"
)

type statusArguments struct {
	Service string `json:"service"`
	URL     string `json:"url"`
}

// loginStatus describes a login without any of its values.
type loginStatus struct {
	Service        string    `json:"service"`
	Exists         bool      `json:"exists"`
	SavedAt        time.Time `json:"saved_at,omitzero"`
	AgeSeconds     *int      `json:"age_seconds,omitempty"`
	Domains        []string  `json:"domains,omitempty"`
	Cookies        int       `json:"cookies"`
	ExpiredCookies int       `json:"expired_cookies"`
	// FirstExpiry and LastExpiry are those of the cookies that have one to come.
	FirstExpiry time.Time `json:"first_expiry,omitzero"`
	LastExpiry  time.Time `json:"last_expiry,omitzero"`
	// Valid is known only once the login has been tried.
	Valid  *bool  `json:"valid,omitempty"`
	Reason string `json:"reason,omitempty"`
}

func (s *Server) browseStatus(ctx context.Context, a statusArguments) (any, error) {
	if a.Service == "" && a.URL != "" {
		return nil, output.Usage.Errorf("url needs service, the login to check")
	}
	if a.Service == "" {
		services, err := logins.List()
		return map[string]any{"services": append([]string{}, services...)}, err
	}
	status, err := s.describeLogin(a.Service)
	if err != nil || !status.Exists || a.URL == "" {
		return status, err
	}
	err = s.service.Visit(ctx, a.Service, a.URL, browser.Emulation{}, func(context.Context, service.Tab) error { return nil })
	status.Valid = new(err == nil)
	if errors.Is(err, output.LoginExpired) {
		status.Reason, err = err.Error(), nil
	}
	return status, err
}

func (s *Server) describeLogin(name string) (loginStatus, error) {
	status := loginStatus{Service: name}
	login, err := logins.Load(name)
	if errors.Is(err, output.NotFound) {
		return status, nil
	} else if err != nil {
		return status, err
	}
	status.Exists, status.Cookies, status.SavedAt = true, len(login.Cookies), savedAt(name, login).UTC().Truncate(time.Second)
	if !status.SavedAt.IsZero() {
		status.AgeSeconds = new(max(s.secondsSince(status.SavedAt), 0))
	}
	var expiries []float64
	for _, cookie := range login.Cookies {
		status.Domains = append(status.Domains, strings.TrimPrefix(cookie.Domain, "."))
		if cookie.ExpiredAt(s.service.Now()) {
			status.ExpiredCookies++
		} else if cookie.Expires > 0 {
			expiries = append(expiries, min(cookie.Expires, latestExpiry))
		}
	}
	if len(expiries) > 0 {
		status.FirstExpiry, status.LastExpiry = time.Unix(int64(slices.Min(expiries)), 0).UTC(), time.Unix(int64(slices.Max(expiries)), 0).UTC()
	}
	for _, storage := range login.Origins {
		if len(storage.LocalStorage)+len(storage.SessionStorage) > 0 {
			status.Domains = append(status.Domains, weburl.Host(storage.Origin))
		}
	}
	slices.Sort(status.Domains)
	status.Domains = slices.Compact(status.Domains)
	return status, nil
}

// latestExpiry is the end of the year 9999, after which a time has no JSON form.
const latestExpiry = 253402300799

// savedAt falls back on the file's time, for a login that another program wrote.
func savedAt(name string, login *logins.Login) time.Time {
	if path, err := logins.Find(name); err == nil && login.About.SavedAt.IsZero() {
		if info, err := os.Stat(path); err == nil {
			return info.ModTime()
		}
	}
	return login.About.SavedAt
}

func (s *Server) secondsSince(then time.Time) int { return int(s.service.Now().Sub(then).Seconds()) }
