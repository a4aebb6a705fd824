package meta

import (
	"testing"

	"awr/reader/internal/stagetest"
)

func TestRead(t *testing.T) {
	info := Read(stagetest.Parse(`<html lang=ko><title> Winter
		ferries</title><script type="application/ld+json">{"@type": "Article", "author": {"name": "Ann Lee"}}</script>`))
	if info.Title != "Winter ferries" || info.Language != "ko" || info.Author != "Ann Lee" || info.Dynamic {
		t.Errorf("got %+v", info)
	}
	if !Read(stagetest.Parse(`<script src=app.js></script>`)).Dynamic {
		t.Error("a page with a script is not dynamic")
	}
}
