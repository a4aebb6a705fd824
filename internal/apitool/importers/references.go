package importers

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/output"
)

const (
	longestRefChain = 32
	mostRefFiles    = 2000
)

var errNotFetched = errors.New("is in another file, which only '" + output.Command("api import %s", output.Setting("fetch-refs")) + "' reads")

// references follows the $ref values of a description, into other files if that is allowed.
type references struct {
	root     object
	location *url.URL
	options  Options
	// steps counts the values that were visited, since a reference has them visited again.
	steps int
	// stopped reports that the import was cancelled.
	stopped func() error
	// load reads another file, once.
	load func(address *url.URL) (any, error)
}

func newReferences(ctx context.Context, root object, location *url.URL, options Options) *references {
	r := &references{root: root, location: location, options: options, stopped: ctx.Err}
	type loaded struct {
		root any
		err  error
	}
	files, total, values := map[string]loaded{}, 0, 0
	r.load = func(address *url.URL) (any, error) {
		file, isKnown := files[address.String()]
		if isKnown {
			return file.root, file.err
		} else if len(files) >= mostRefFiles || total > maxDescriptionBytes {
			return nil, fmt.Errorf("references may lead to %d files and %d MB in all", mostRefFiles, maxDescriptionBytes>>20)
		}
		var data []byte
		if data, file.err = r.read(ctx, address); file.err == nil {
			total, values = total+len(data), values+countYAMLValues(data) // JSON is YAML too.
			if values > mostYAMLValues {
				file.err = fmt.Errorf("references may lead to %d million values in all", mostYAMLValues/1_000_000)
			} else {
				file.root, file.err = parse(data)
				rebase(file.root, address)
			}
		}
		files[address.String()] = file
		return file.root, file.err
	}
	return r
}

func (r *references) read(ctx context.Context, address *url.URL) (data []byte, err error) {
	switch {
	case isWeb(address):
		var header http.Header
		if sameOrigin(address, r.location) {
			header = r.options.Header
		}
		data, _, err = download(ctx, r.options.Guard, address, header, nil)
	case address.Scheme == "file" && address.Host == "" && r.location.Scheme == "file":
		path := address.Path
		if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
			path = rest
		}
		data, err = readFile(filepath.FromSlash(path))
	default:
		err = errors.New("only a description in a file may refer to files")
	}
	if err != nil {
		return nil, err
	}
	return plainText(data)
}

// rebase makes the references of another file absolute. One from the web cannot name a local file.
func rebase(root any, base *url.URL) {
	eachRef(root, func(owner object, ref string) {
		if target, err := base.Parse(ref); err == nil && (isWeb(target) || !isWeb(base)) {
			owner["$ref"] = target.String()
		} else {
			owner["$ref"] = "invalid:" + ref
		}
	})
}

// eachRef visits the references within a value, each with the object that holds it.
func eachRef(root any, visit func(owner object, ref string)) {
	schema.Walk("", root, func(_ string, value any) {
		if ref, isRef := asObject(value)["$ref"].(string); isRef {
			visit(asObject(value), ref)
		}
	})
}

// find returns what a reference names, and a key that is the same for all ways to write it.
func (r *references) find(ref string) (value any, key string, err error) {
	file, pointer, _ := strings.Cut(ref, "#")
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	value, shown := r.root, "#"+pointer
	if file != "" {
		address, err := r.location.Parse(file)
		if err != nil {
			return nil, "", errors.New("a reference is not an address")
		}
		if file = address.String(); file == r.location.String() {
			file = ""
		} else if shown = bare(address) + shown; !r.options.FetchRefs {
			return nil, "", fmt.Errorf("the reference %s %w", shown, errNotFetched)
		} else if value, err = r.load(address); err != nil {
			return nil, "", fmt.Errorf("the reference %s cannot be read: %w", shown, err)
		}
	}
	if value = pointedAt(value, pointer); value == nil {
		return nil, "", fmt.Errorf("the reference %s leads nowhere", text.Clip(shown, 200))
	}
	return value, file + "#" + pointer, nil
}

// pointedAt follows a JSON pointer. It returns nil for one that leads nowhere.
func pointedAt(value any, pointer string) any {
	steps := strings.Split(pointer, "/")
	if steps[0] != "" {
		return nil
	}
	for _, step := range steps[1:] {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(asList(value)) {
			value = asList(value)[index]
		} else {
			value = asObject(value)[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		}
	}
	return value
}

// follow returns the object that a value is, or that its references lead to.
func (r *references) follow(value any) (_ object, err error) {
	for range longestRefChain {
		r.steps++
		fields, isObject := value.(object)
		if !isObject {
			return nil, errNoObject
		}
		ref, isRef := fields["$ref"].(string)
		if !isRef {
			return fields, nil
		}
		if value, _, err = r.find(ref); err != nil {
			return nil, err
		}
	}
	return nil, errRefLoop
}

var (
	errNoObject = errors.New("it is not an object")
	errRefLoop  = errors.New("a reference leads only back to itself")
)
