package crawl

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"awr/internal/site"
	"awr/output"
	"awr/reader"
)

// localOrigin stands for the origin of a crawl over files.
const localOrigin = "file://"

// beginLocal puts the documents of a folder in the frontier. Their links are not followed.
func (r *run) beginLocal(ctx context.Context) error {
	root := site.Source{Name: r.Start.Name}.Key()
	r.scope.Place = Place{localOrigin, strings.TrimSuffix(strings.TrimPrefix(root, localOrigin), "/") + "/"}
	if err := r.startAnew(); err != nil {
		return err
	}
	r.store.Do("BEGIN")
	err := fs.WalkDir(os.DirFS(r.Start.Name), ".", func(name string, entry fs.DirEntry, err error) error {
		path, depth := filepath.Join(r.Start.Name, name), strings.Count(name, "/")
		switch isHidden := strings.HasPrefix(filepath.Base(name), ".") && name != "."; {
		case err != nil:
			r.Remark(fmt.Sprintf("%s was not read: %v", path, err))
		case entry.IsDir() && (isHidden || name != "." && r.Depth >= 0 && depth >= r.Depth || output.SameFile(path, r.Dir)):
			return fs.SkipDir
		case isHidden || !reader.IsDocument(name):
		case entry.Type()&fs.ModeSymlink != 0: // It may lead anywhere on the machine.
			r.Remark(fmt.Sprintf("%s was left out, as it is a symbolic link.", path))
		case entry.Type().IsRegular():
			r.enqueue(site.Source{Name: path}.Key(), job{wave: depth})
		}
		return ctx.Err()
	})
	if err == nil {
		r.state.Scope, r.state.HasBegun = r.scope.Place, true
		r.store.setState(r.state)
		r.store.Do("COMMIT")
	}
	return cmp.Or(err, unwritable(r.store.Err()))
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	if runtime.GOOS == "windows" {
		return filepath.FromSlash(strings.TrimPrefix(parsed.Path, "/"))
	}
	return parsed.Path
}

func (r *run) sourceOf(key string) site.Source {
	if r.scope.Origin == localOrigin {
		return site.Source{Name: pathOf(key)}
	}
	return site.Source{Name: key, URL: key}
}

// convertLocal takes a file's size and time for its version.
func convertLocal(ctx context.Context, address string, options reader.Options) (*reader.Page, error) {
	info, err := os.Stat(pathOf(address))
	if err != nil {
		return nil, err
	}
	version := reader.Version{ETag: fmt.Sprint(info.Size(), "-", info.ModTime().UnixNano())}
	if version == options.Known {
		return nil, reader.ErrUnchanged
	}
	page, err := reader.ConvertFile(ctx, pathOf(address), options)
	if err == nil {
		page.Visit = reader.Visit{Version: version, Rendered: page.Visit.Rendered}
	}
	return page, err
}
