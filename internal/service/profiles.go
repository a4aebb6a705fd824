package service

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"awr/browser"
	"awr/internal/base/logins"
	"awr/internal/base/text"
	"awr/output"
)

const longestProfileName = 64

// SessionProfile, before the name of a service, names a browser that has that saved login and
// keeps nothing else. Only a private server has these.
const SessionProfile = "session:"

// RunningProfile, before an address as in [browser.Options.CDPURL], names that browser. Only a
// private server has these.
const RunningProfile = "cdp:"

// profileName returns a name in the form that is safe as a folder's on every system.
func profileName(written string) (string, error) {
	name := strings.ToLower(written)
	isPlain := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
	if !isPlain || len(name) > longestProfileName || !filepath.IsLocal(name) {
		return "", output.Usage.Errorf("%q cannot name a profile", text.Clip(written, 80)).
			WithHint("Use up to %d of the letters a to z, digits, - and _.", longestProfileName)
	}
	return name, nil
}

func (s *Service) nameOf(written string) (string, error) {
	if service, ok := strings.CutPrefix(written, SessionProfile); ok && s.config.Private {
		return written, logins.CheckName(service)
	}
	if address, ok := strings.CutPrefix(written, RunningProfile); ok && s.config.Private {
		// Names are shown, and services put their keys in addresses.
		sum := sha256.Sum256([]byte(address))
		name := fmt.Sprintf("%s%x", RunningProfile, sum[:4])
		s.locked(func() { s.addresses[name] = address })
		return name, nil
	}
	return profileName(cmp.Or(written, s.config.DefaultProfile))
}

// known returns the pool's browser for a profile, or nil. The caller holds the lock.
func (s *Service) known(name string) *Browser {
	for _, b := range s.pool {
		if b.class == profile && b.Name == name {
			return b
		}
	}
	return nil
}

// Profile returns the browser of a profile, which is created on first use. An empty name means
// the default one. The profile counts toward the cap until it is stopped.
func (s *Service) Profile(written string) (*Browser, error) {
	name, err := s.nameOf(written)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Lifetime().Err() != nil {
		return nil, ErrShuttingDown
	}
	b := s.known(name)
	if service, ok := strings.CutPrefix(name, SessionProfile); ok && (b == nil || !b.Status().Running) {
		if _, err := logins.Load(service); err != nil {
			return nil, err
		}
	}
	if b.isInUse() {
		return b, nil
	}
	if names := s.inUse(profile); len(names) >= s.config.MaxProfiles {
		return nil, output.Conflict.Errorf("as many profiles are in use as may be: %s", strings.Join(names, ", ")).
			WithHint("Stop one, or raise maxProfiles in %s.", defaultConfigName)
	}
	// One that was stopped is used again, since it knows which secrets to mask.
	if options := s.optionsOf(name); b == nil || b.Options.CDPPort != options.CDPPort {
		s.remove(b)
		b = newBrowser(profile, name, options)
		s.pool = append(s.pool, b)
	}
	b.claimed = true
	return b, nil
}

// Peek is [Service.Profile] for calls that start nothing. It claims no place.
func (s *Service) Peek(written string) (*Browser, error) {
	name, err := s.nameOf(written)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.known(name); b.isInUse() {
		return b, nil
	}
	return newBrowser(profile, name, s.optionsOf(name)), nil
}

// Stop ends a profile's browser, frees its place and reports whether it was running.
func (s *Service) Stop(b *Browser) bool {
	defer s.locked(func() { b.claimed = false })
	return b.Stop()
}

// optionsOf returns how a profile would start now. Any user of the machine can use a
// CDP port, so it has one only if that is configured.
func (s *Service) optionsOf(name string) browser.Options {
	c, own := s.config, s.config.Profiles[name]
	options := c.BrowserOptions()
	switch {
	case strings.HasPrefix(name, SessionProfile):
		options.Session = strings.TrimPrefix(name, SessionProfile)
	case strings.HasPrefix(name, RunningProfile):
		options.CDPURL = s.addresses[name]
	case name == c.DefaultProfile && c.CDPURL != "":
		options.CDPURL = c.CDPURL
	case own.CDPURL != "":
		options.CDPURL = own.CDPURL
	case c.AttachOnly || own.AttachOnly:
		options.CDPURL = "http://" + loopback(cmp.Or(own.CDPPort, c.CDPPort, usualCDPPort))
	default:
		options.UserDataDir = filepath.Join(c.ProfileDir, name)
		if !c.NoCDP && (own.CDPPort != 0 || !s.isSpokenFor(c.CDPPort)) {
			options.CDPPort = cmp.Or(own.CDPPort, c.CDPPort)
		}
	}
	return options
}

// isSpokenFor reports whether a port is set for a profile, or held by one.
func (s *Service) isSpokenFor(port int) bool {
	for _, own := range s.config.Profiles {
		if own.CDPPort == port {
			return true
		}
	}
	return slices.ContainsFunc(s.pool, func(b *Browser) bool { return b.isInUse() && b.Options.CDPPort == port })
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// ProfileNames lists the profiles that are configured, in use or on disk.
func (s *Service) ProfileNames() ([]string, error) {
	names := append(slices.Collect(maps.Keys(s.config.Profiles)), s.config.DefaultProfile)
	folders, err := os.ReadDir(s.config.ProfileDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // There is none before the first start.
		return nil, output.Failed.Errorf("cannot list the profiles: %w", err)
	}
	for _, folder := range folders {
		if name, _ := profileName(folder.Name()); name == folder.Name() && folder.IsDir() {
			names = append(names, name)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.pool {
		if b.class == profile {
			names = append(names, b.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}
