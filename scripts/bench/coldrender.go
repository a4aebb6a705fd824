package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
)

func init() { register("cold-render", coldRender) }

// coldRenderTarget is the most of playwright-cli's time that awr may take.
const coldRenderTarget = 0.7

//go:embed testdata/article.html
var article []byte

// scriptedText is in the article only once its script has run.
const scriptedText = "12 sailings a day"

func serveArticle() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(article)
	}))
}

func checkArticle(t tool, page string) error {
	if !strings.Contains(page, scriptedText) {
		return fmt.Errorf("%s did not show the rendered article:\n%s", t.name, page)
	}
	return nil
}

// coldRender times reading an article with no browser running before or after.
func coldRender(ctx context.Context, tools *toolbox) error {
	playwright, playwrightErr := tools.playwrightCLI()
	agent, agentErr := tools.agentBrowser()
	if err := cmp.Or(playwrightErr, agentErr); err != nil {
		return err
	}
	server := serveArticle()
	defer server.Close()

	reading := func(t tool, read func(context.Context, tool, string) (string, error)) contender {
		return contender{t.name, func() error {
			page, err := read(ctx, t, server.URL)
			return cmp.Or(err, checkArticle(t, page))
		}}
	}
	times, err := race(reading(tools.awr(), convert), reading(playwright, openSnapshotClose), reading(agent, openSnapshotClose))
	if err != nil {
		return err
	}
	ratio := times[0].ratioTo(times[1])
	fmt.Printf("awr takes %.2f× the time of playwright-cli (target: at most %.2f×) and %.2f× that of agent-browser.\n",
		ratio, coldRenderTarget, times[0].ratioTo(times[2]))
	if ratio > coldRenderTarget {
		return errMissed
	}
	return nil
}

func convert(ctx context.Context, awr tool, address string) (string, error) {
	path, err := awr.run(ctx, "convert", address, "--out", awr.dir)
	if err != nil {
		return "", err
	}
	page, err := os.ReadFile(strings.TrimSpace(path))
	return string(page), err
}

func openSnapshotClose(ctx context.Context, peer tool, address string) (page string, err error) {
	if _, err = peer.run(ctx, "open", address); err == nil {
		page, err = peer.run(ctx, "snapshot")
	}
	// The peer's daemon is closed even after a failure or Ctrl-C.
	_, closeErr := peer.run(context.WithoutCancel(ctx), "close")
	return page, errors.Join(err, closeErr)
}
