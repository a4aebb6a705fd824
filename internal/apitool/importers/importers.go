// Package importers makes tools of API descriptions, which it recognises by their content.
package importers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/importers/postman"
	"awr/internal/apitool/traffic"
	"awr/internal/base/guard"
	"awr/internal/base/weburl"
	"awr/output"
)

// Options adjust an import.
type Options struct {
	// BaseURL replaces the description's servers, as [apitool.Rebased] does.
	BaseURL string
	// Environment is the path of a Postman environment, whose variables a collection may use.
	Environment string
	// Header goes with the fetch or the introspection, to that origin only. It is never stored.
	Header http.Header
	// Guard is as in [apitool.CallOptions].
	Guard guard.Rule
	// FetchRefs allows references to other files and addresses.
	FetchRefs bool
}

var errUnrecognised = errors.New("this is no API description that awr knows")

// FromBytes imports a description. The id names it in the collection and in errors.
func FromBytes(ctx context.Context, id string, data []byte, options Options) (*apitool.Source, error) {
	return fromBytes(ctx, id, &url.URL{}, data, options)
}

// FromReader is [FromBytes] for a stream. Its title completes the id, since a stream has no name.
func FromReader(ctx context.Context, id string, stream io.Reader, options Options) (*apitool.Source, error) {
	data, err := readLimited(stream)
	if err != nil {
		return nil, err
	}
	source, err := FromBytes(ctx, id, data, options)
	if err == nil {
		source.ID += ":" + cmp.Or(source.Title, source.Kind)
	}
	return source, err
}

// FromFile imports the description in a file, which may be gzipped.
func FromFile(ctx context.Context, path string, options Options) (*apitool.Source, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return fromBytes(ctx, path, &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}, data, options)
}

// fromBytes imports data that was found at a location, against which its references resolve.
func fromBytes(ctx context.Context, id string, location *url.URL, data []byte, options Options) (*apitool.Source, error) {
	if err := options.normalise(); err != nil {
		return nil, err
	}
	source, err := recognise(ctx, location, data, options)
	if errors.Is(err, errUnrecognised) {
		return nil, output.Unsupported.Errorf("%s: %w", id, err).
			WithHint("Give it OpenAPI 3, Swagger 2, a Postman collection, a GraphQL schema, HAR, or a contract with a method and a url.")
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	source.ID = id
	return source, nil
}

func recognise(ctx context.Context, location *url.URL, data []byte, options Options) (*apitool.Source, error) {
	data, err := plainText(data)
	if err != nil {
		return nil, err
	}
	if err := checkSize(data); err != nil {
		return nil, err
	}
	var top struct {
		OpenAPI, Swagger any
		Log              *struct{ Entries *ignored }
		Item, Requests   *ignored
		Collection       *struct{ Item *ignored }
		Schema           *ignored `json:"__schema"`
		Data             struct {
			Schema *ignored `json:"__schema"`
		}
	}
	_ = json.Unmarshal(data, &top) // What is not JSON of this shape is judged by parse.
	isPostman := top.Item != nil || top.Requests != nil || top.Collection != nil
	switch {
	case options.Environment != "" && !isPostman:
		return nil, output.Usage.Errorf("only a Postman collection takes an environment").WithHint("Leave %s out.", output.Setting("environment"))
	case top.OpenAPI != nil || top.Swagger != nil:
	case top.Log != nil:
		return traffic.FromHAR(data, options.BaseURL)
	case isPostman:
		return fromPostman(data, options)
	case top.Schema != nil || top.Data.Schema != nil:
		return fromIntrospection(ctx, data, apitool.Rebased("", options.BaseURL))
	case isSDL(data):
		return fromSDL(ctx, data, apitool.Rebased("", options.BaseURL))
	}
	root, err := parse(data)
	if err != nil {
		return nil, err
	}
	if document := asObject(root); document["openapi"] != nil || document["swagger"] != nil {
		return fromOpenAPI(newReferences(ctx, document, location, options))
	}
	return fromManual(ctx, root, location, options)
}

func fromPostman(data []byte, options Options) (_ *apitool.Source, err error) {
	var environment []byte
	if options.Environment != "" {
		if environment, err = readFile(options.Environment); err == nil {
			environment, err = plainText(environment)
		}
		if err != nil {
			return nil, err
		}
	}
	source, err := postman.Read(data, environment)
	if err == nil {
		source.Rebase(options.BaseURL)
	}
	return source, err
}

// ignored is a JSON value of which only the presence matters.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }

// normalise checks the base address, and makes it canonical.
func (o *Options) normalise() error {
	if o.BaseURL == "" {
		return nil
	}
	address, ok := weburl.FromTyped(o.BaseURL)
	if _, user := weburl.SplitCredentials(address); !ok || !weburl.IsWeb(address) || user != nil || strings.ContainsAny(address, "?#") {
		return output.Usage.Errorf("the base URL cannot be used").
			WithHint("Give %s an http or https address with no credentials, query or fragment.", output.Setting("base-url"))
	}
	if strings.HasSuffix(o.BaseURL, "/.") {
		address += "."
	}
	o.BaseURL = address
	return nil
}

// bare is an address without the parts that may hold a secret.
func bare(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}).String()
}

func isWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
}
