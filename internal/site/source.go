package site

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// Source is one input of a batch.
type Source struct {
	// Name is the source as it was given.
	Name string
	// URL is its web address, or "" if it is local.
	URL string
	// Stream marks a source that may differ under the same name, so it is never kept.
	Stream bool
}

var credentials = regexp.MustCompile(`^(\s*[A-Za-z][A-Za-z0-9+.-]*://)[^/?#]*@`)

// label is the name without a user or password, even if the address does not parse.
func (s Source) label() string { return credentials.ReplaceAllString(s.Name, "$1") }

// Key is the same however a source is spelled: its canonical address, a file's too.
func (s Source) Key() string {
	address := s.URL
	switch {
	case s.Stream:
		return s.Name
	case address != "":
	case strings.HasPrefix(strings.ToLower(s.Name), "file://"):
		address = s.Name
	default:
		path, _ := filepath.Abs(s.Name)
		address = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	}
	return cmp.Or(canonical(address), s.label())
}
