package httpapi

import (
	"cmp"
	"errors"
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

// profile is a browser with the options that it was given.
type profile struct {
	browser *browser.Browser
	options browser.Options
	// claimed is set from first use until it is stopped, so that a browser holds its place and
	// its port while it starts, and after a crash.
	claimed bool
}

func (p *profile) isInUse() bool { return p != nil && (p.claimed || p.browser.Status().Running) }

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

func (s *Server) nameOf(written string) (string, error) {
	if service, ok := strings.CutPrefix(written, SessionProfile); ok && s.config.Private {
		return written, logins.CheckName(service)
	}
	return profileName(cmp.Or(written, s.config.DefaultProfile))
}

// Browser returns the browser of a profile, which is created on first use. An empty name means
// the default one. The profile counts toward the cap until it is stopped.
func (s *Server) Browser(profileName string) (*browser.Browser, error) {
	name, err := s.nameOf(profileName)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lifetime.Err() != nil {
		return nil, shuttingDown()
	}
	p := s.profiles[name]
	if service, ok := strings.CutPrefix(name, SessionProfile); ok && (p == nil || !p.browser.Status().Running) {
		if _, err := logins.Load(service); err != nil {
			return nil, err
		}
	}
	if p.isInUse() {
		return p.browser, nil
	}
	inUse := slices.DeleteFunc(slices.Sorted(maps.Keys(s.profiles)), func(other string) bool { return !s.profiles[other].isInUse() })
	if len(inUse) >= s.config.MaxProfiles {
		return nil, output.Conflict.Errorf("as many profiles are in use as may be: %s", strings.Join(inUse, ", ")).
			WithHint("Stop one, or raise maxProfiles in %s.", defaultConfigName)
	}
	options := s.optionsOf(name)
	if p == nil || p.options.CDPPort != options.CDPPort {
		p = &profile{browser: browser.New(options), options: options}
		s.profiles[name] = p
	}
	p.claimed = true
	return p.browser, nil
}

func shuttingDown() error {
	return output.NoBrowser.Errorf("the server is shutting down").WithHint("Start it again.")
}

// peek returns a profile without claiming it, for calls that start nothing.
func (s *Server) peek(name string) profile {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.profiles[name]; p.isInUse() {
		return *p
	}
	options := s.optionsOf(name)
	return profile{browser: browser.New(options), options: options}
}

// stop ends a profile's browser, frees its place and reports whether it was running.
func (s *Server) stop(name string) bool {
	s.mu.Lock()
	p := s.profiles[name]
	s.mu.Unlock()
	if p == nil {
		return false
	}
	stopped := p.browser.Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	p.claimed = false
	return stopped
}

// optionsOf returns how a profile would start now. Any user of the machine can use a
// CDP port, so it has one only if that is configured.
func (s *Server) optionsOf(name string) browser.Options {
	c, own := s.config, s.config.Profiles[name]
	options := s.SharedOptions()
	switch {
	case strings.HasPrefix(name, SessionProfile):
		options.Session = strings.TrimPrefix(name, SessionProfile)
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
func (s *Server) isSpokenFor(port int) bool {
	for _, own := range s.config.Profiles {
		if own.CDPPort == port {
			return true
		}
	}
	for _, p := range s.profiles {
		if p.isInUse() && p.options.CDPPort == port {
			return true
		}
	}
	return false
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// profileNames lists the profiles that are configured, in use or on disk.
func (s *Server) profileNames() ([]string, error) {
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
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(names, maps.Keys(s.profiles))))), nil
}
