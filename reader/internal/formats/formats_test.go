package formats

import (
	"errors"
	"strings"
	"testing"

	"awr/output"
)

func TestIdentify(t *testing.T) {
	for _, c := range []struct{ body, contentType, name, want string }{
		{"<p>Boats", "", "", "HTML"},
		{"Boats", "", "", "plain text"},
		{"# Boats", "text/plain", "/README.MD", "markdown"},
		{"<p>Boats", "text/plain", "/a.html", "plain text"},
		{"{}", "application/ld+json", "", "JSON"},
		{"\n%PDF-1.4", "text/html", "", "PDF"},
		{"<html>Sign in", "application/pdf", "/a.pdf", "HTML"},
		{"\x89PNG\r\n\x1a\n", "text/html", "/a.html", ""},
	} {
		d, err := Decode(Source{Body: []byte(c.body), ContentType: c.contentType, Name: c.name})
		if c.want == "" && !errors.Is(err, output.Unsupported) || c.want != "" && (err != nil || d.Format.Name != c.want) {
			t.Errorf("%+v gave %+v, %v", c, d, err)
		}
	}
}

func TestOnlyAGuessedCharsetIsReported(t *testing.T) {
	const turkish = "<p>Vapur \xfdskeleden kalk\xfdyor"
	late := "<html><!--" + strings.Repeat(" ", 4000) + "--><meta charset=euc-kr>"
	for _, c := range []struct {
		source           Source
		guessed, garbled bool
	}{
		{Source{Body: []byte(turkish)}, true, false},
		{Source{Body: []byte(turkish), Charset: "windows-1254"}, false, false},
		{Source{Body: []byte(turkish), ContentType: "text/html; charset=latin1"}, false, false},
		{Source{Body: []byte("<html><meta charset=latin1>" + turkish)}, false, false},
		{Source{Body: []byte("\xe9" + late + turkish)}, false, true},
		{Source{Body: []byte("<p>Vapur kalkıyor")}, false, false},
		{Source{Body: []byte("<p>Boats\x01")}, false, false},
	} {
		c.source.Name = "a.html"
		if d, err := Decode(c.source); err != nil || d.Guessed != c.guessed || d.Garbled != c.garbled {
			t.Errorf("%.60q gave %+v, %v", c.source.Body, d, err)
		}
	}
}
