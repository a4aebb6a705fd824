// Package pdfium asks PDFium what a PDF draws. It runs as WebAssembly, with no access to files.
package pdfium

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxMemoryPages limits PDFium to 1 GB for each document.
const maxMemoryPages = 1 << 30 / (64 << 10)

// engine compiles PDFium once in a process, when the first PDF is met.
var engine = sync.OnceValues(func() (gopdfium.Pool, error) {
	if cache, dir := openCache(); cache != nil {
		if pool, err := compile(cache); err == nil {
			return pool, nil
		}
		_ = os.RemoveAll(dir) // It is damaged or full. The next run makes it anew.
	}
	return compile(nil)
})

// openCache returns nil if the user has no cache folder to write to, which only costs time.
func openCache() (wazero.CompilationCache, string) {
	root, err := os.UserCacheDir()
	if err != nil {
		return nil, ""
	}
	dir := filepath.Join(root, "awr", "pdfium")
	cache, _ := wazero.NewCompilationCacheWithDir(dir)
	return cache, dir
}

func compile(cache wazero.CompilationCache) (gopdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		MaxTotal: -1,
		FSConfig: wazero.NewFSConfig(), // The default shows a document the whole disk.
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).
			WithMemoryLimitPages(maxMemoryPages).
			WithCompilationCache(cache),
	})
}

// Prepare waits until the engine is ready, which takes seconds the first time on a machine.
func Prepare(ctx context.Context) error {
	ready := make(chan error, 1)
	go func() {
		_, err := engine()
		ready <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-ready:
		if err != nil {
			return fmt.Errorf("cannot start the PDF engine: %w", err)
		}
		return nil
	}
}
