package fetch

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"awr/output"
)

const (
	acceptedEncodings = "gzip, deflate, br, zstd"
	mostEncodings     = 4
	// zstdWindow is the largest that HTTP allows.
	zstdWindow = 8 << 20
)

// readBody undoes a response's encodings. Like a browser, it passes over names that it does not
// know, since servers put charsets and "none" there.
func readBody(response *http.Response) ([]byte, error) {
	names := strings.Split(strings.ToLower(strings.Join(response.Header["Content-Encoding"], ",")), ",")
	if len(names) > mostEncodings {
		return nil, output.Unsupported.Errorf("the body is compressed more than %d times", mostEncodings)
	}
	var body io.Reader = response.Body
	for _, name := range slices.Backward(names) {
		packed := bufio.NewReader(&limited{body, MaxBytes + 1})
		start, err := packed.Peek(2)
		if len(start) == 0 && errors.Is(err, io.EOF) {
			return nil, nil
		}
		switch body, err = packed, nil; strings.TrimSpace(name) {
		case "gzip", "x-gzip":
			members := &gzipMembers{packed: packed}
			body, err = members, members.next()
		case "deflate": // Some servers leave out the wrapper that the name calls for.
			if body = flate.NewReader(packed); len(start) == 2 && start[0]&0x0f == 8 && (int(start[0])<<8|int(start[1]))%31 == 0 {
				body, err = zlib.NewReader(packed)
			}
		case "br":
			body = brotli.NewReader(packed)
		case "zstd": // With no goroutines of its own, it needs no Close.
			body, err = zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
		}
		if err != nil {
			return nil, output.Network.Errorf("the body is not the %s that the server says it is: %w", strings.TrimSpace(name), err)
		}
	}
	return ReadAll(body)
}

// limited fails past a size, where an [io.LimitedReader] would only end.
type limited struct {
	io.Reader
	left int
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if l.left -= n; l.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

// gzipMembers reads gzip, and ignores the bytes that some servers send after it.
type gzipMembers struct {
	packed *bufio.Reader
	member gzip.Reader
}

func (g *gzipMembers) next() error {
	err := g.member.Reset(g.packed)
	g.member.Multistream(false)
	return err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		if start, _ := g.packed.Peek(2); string(start) == "\x1f\x8b" {
			err = g.next()
		}
	}
	return n, err
}
