package tabserver

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"awr/output"
)

// Stage copies a file that the user named to where the browser may read it, and returns the copy.
func (c *Client) Stage(ctx context.Context, path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", output.NotFound.Errorf("%s is not a file", path)
	}
	var dir string
	if err := c.Call(ctx, http.MethodPost, "/stage", nil, nil, &dir); err != nil {
		return "", err
	}
	original, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer original.Close()
	staged, err := os.Create(filepath.Join(dir, filepath.Base(path)))
	if err != nil {
		return "", err
	}
	defer staged.Close()
	_, err = io.Copy(staged, original)
	return staged.Name(), err
}
