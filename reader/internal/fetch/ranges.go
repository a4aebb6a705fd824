package fetch

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// mostRanges bounds the requests for one body.
const mostRanges = 64

// complete asks for the rest of a body of which the server sent a range unasked, and puts all that
// it gets in the response.
func complete(client *http.Client, request *http.Request, response *http.Response) (isPart bool, _ error) {
	first, total := rangeOf(response)
	body, err := ReadAll(response.Body)
	for asked := 0; err == nil && first == 0 && len(body) < total && asked < mostRanges; asked++ {
		more := request.Clone(request.Context())
		more.URL, more.Host = response.Request.URL, ""
		more.Header.Set("Range", fmt.Sprintf("bytes=%d-", len(body)))
		next, failed := client.Do(more)
		if failed != nil {
			break
		}
		var rest []byte
		isSame := next.Header.Get("ETag") == response.Header.Get("ETag") && next.Header.Get("Content-Encoding") == response.Header.Get("Content-Encoding")
		if from, of := rangeOf(next); isSame && next.StatusCode == http.StatusPartialContent && from == len(body) && of == total {
			rest, err = ReadAll(next.Body)
		}
		if _ = next.Body.Close(); len(rest) == 0 {
			break
		}
		if body = append(body, rest...); len(body) > MaxBytes {
			err = errTooLarge
		}
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return first > 0 || len(body) < total || strings.HasSuffix(response.Header.Get("Content-Range"), "*"), err
}

// rangeOf returns where a response's bytes start, and how many there are in all. Unknown is 0.
func rangeOf(response *http.Response) (first, total int) {
	_, _ = fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, new(int), &total)
	return first, total
}
