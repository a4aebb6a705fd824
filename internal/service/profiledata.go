package service

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"awr/internal/base/text"
	"awr/output"
)

// colorEnding names the file beside a profile's folder that has its colour, and so outlasts a reset.
const colorEnding = ".color"

var hexColor = text.Pattern(`^#[0-9A-Fa-f]{6}$`)

func (s *Service) folderOf(name string) string { return filepath.Join(s.config.ProfileDir, name) }

// ProfileColor is the colour that a profile was configured or made with, or "".
func (s *Service) ProfileColor(name string) string {
	stored, _ := os.ReadFile(s.folderOf(name) + colorEnding) // Most profiles have none.
	return cmp.Or(s.config.Profiles[name].Color, hexColor().FindString(string(stored)))
}

// findProfile gives a name its one spelling, and reports whether there is such a profile.
func (s *Service) findProfile(written string) (name string, exists bool, err error) {
	if name, err = profileName(written); err != nil {
		return "", false, err
	}
	names, err := s.ProfileNames()
	return name, slices.Contains(names, name), err
}

// CreateProfile makes the folder of a new profile, and starts nothing.
func (s *Service) CreateProfile(written, color string) (*Browser, error) {
	name, exists, err := s.findProfile(written)
	switch {
	case err != nil:
		return nil, err
	case color != "" && !hexColor().MatchString(color):
		return nil, output.Usage.Errorf("%q is no colour", text.Clip(color, 40)).WithHint("Write it as #RRGGBB, or leave it out.")
	case exists:
		return nil, output.Conflict.Errorf("the profile %s already exists", name).WithHint("Use it, or choose another name.")
	}
	if err = os.MkdirAll(s.folderOf(name), 0o700); err == nil && color != "" {
		err = output.WriteFiles(s.config.ProfileDir, 0o600, output.File{Name: name + colorEnding, Data: []byte(color)})
	}
	if err != nil {
		return nil, output.Failed.Errorf("cannot make the profile %s: %w", name, err)
	}
	return s.Peek(name)
}

// ResetProfile stops a profile's browser and empties its folder. It reports whether there was one.
func (s *Service) ResetProfile(b *Browser) (hadData bool, err error) {
	if b.Options.UserDataDir == "" {
		return false, output.Usage.Errorf("awr keeps no data for the profile %s", b.Name).WithHint("Clear its cookies instead, or reset it where its browser runs.")
	}
	s.Stop(b)
	if hadData, err = b.Reset(); err == nil && hadData {
		err = os.MkdirAll(b.Options.UserDataDir, 0o700) // The folder is what lists a profile.
	}
	return hadData, err
}

// DeleteProfile stops a profile's browser, and removes the profile with its folder.
func (s *Service) DeleteProfile(written string) (name string, hadData bool, err error) {
	name, exists, err := s.findProfile(written)
	switch _, isConfigured := s.config.Profiles[name]; {
	case err != nil:
		return name, false, err
	case !exists:
		return name, false, output.NotFound.Errorf("profile %s not found", name).WithHint("List the profiles.")
	case name == s.config.DefaultProfile:
		return name, false, output.Usage.Errorf("the default profile cannot be deleted").WithHint("Reset it instead.")
	case isConfigured:
		return name, false, output.Conflict.Errorf("the profile %s is in the server's settings", name).WithHint("Reset it instead, or take it out of %s.", defaultConfigName)
	}
	b, err := s.Peek(name)
	if err != nil {
		return name, false, err
	}
	s.Stop(b)
	if hadData, err = b.Reset(); err != nil {
		return name, hadData, err
	}
	s.locked(func() {
		if known := s.known(name); !known.isInUse() {
			s.remove(known)
		}
	})
	if err = os.Remove(s.folderOf(name) + colorEnding); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return name, hadData, err
}
