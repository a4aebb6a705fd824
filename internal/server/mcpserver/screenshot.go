package mcpserver

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"awr/browser"
	"awr/internal/service"
	"awr/output"
)

const (
	// mostPictureBytes counts base64. It leaves room for the text in the 1 MB that Claude Desktop
	// takes as a result.
	mostPictureBytes = 950_000
	// mostParts keeps one result from filling a model's context.
	mostParts = 4
	// mostPixels bounds the memory that cutting a screenshot takes.
	mostPixels = 100_000_000
	// fullPageCut is where the browser ends a picture of the full page.
	fullPageCut = 16384
)

type screenshotArguments struct {
	place
	FullPage bool   `json:"full_page"`
	Labels   bool   `json:"labels"`
	Selector string `json:"selector"`
	Ref      string `json:"ref"`
	Part     int    `json:"part"`
}

func (s *Server) browseScreenshot(ctx context.Context, a screenshotArguments) (any, error) {
	if a.Part < 0 {
		return nil, output.Usage.Errorf("part counts from 1")
	}
	var taken []byte
	_, err := s.at(ctx, a.place, func(ctx context.Context, tab service.Tab) (_ any, err error) {
		taken, err = tab.Screenshot(ctx, browser.ScreenshotOptions{FullPage: a.FullPage, Labels: a.Labels, Selector: a.Selector, Ref: a.Ref})
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	return fitScreenshot(taken, max(a.Part, 1), a.FullPage)
}

// fitScreenshot makes a result that every client takes out of a PNG, from its part first on.
func fitScreenshot(taken []byte, first int, isFullPage bool) (*mcp.CallToolResult, error) {
	size, err := png.DecodeConfig(bytes.NewReader(taken))
	if err != nil {
		return nil, output.Failed.Errorf("the browser's picture cannot be read: %w", err)
	}
	parts := cutIntoParts(size.Width, size.Height)
	switch {
	case size.Width*size.Height > mostPixels:
		return nil, output.TooLarge.Errorf("the picture has %d by %d pixels", size.Width, size.Height).
			WithHint("Take the window without full_page, or a smaller element.")
	case first > len(parts):
		return nil, output.Usage.Errorf("the picture has no part %d: it has %d", first, len(parts))
	case len(parts) == 1 && fitsResult(len(taken)):
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{Data: taken, MIMEType: "image/png"}}}, nil
	}
	whole, err := png.Decode(bytes.NewReader(taken))
	if err != nil {
		return nil, output.Failed.Errorf("the browser's picture cannot be read: %w", err)
	}

	result, used := new(mcp.CallToolResult), 0
	report := []string{fmt.Sprintf("The screenshot of %d by %d pixels is too large to send as it is.", size.Width, size.Height)}
	next := first
	for ; next <= len(parts) && next < first+mostParts; next++ {
		area := parts[next-1]
		part, err := compress(whole, area)
		if err != nil {
			return nil, err
		}
		if used += len(part.data); !fitsResult(used) {
			break
		}
		result.Content = append(result.Content, &mcp.ImageContent{Data: part.data, MIMEType: part.mediaType})
		report = append(report, describePart(next, len(parts), area, part))
	}
	if next <= len(parts) {
		report = append(report, fmt.Sprintf("For more, repeat the call with part=%d.", next))
	}
	if isFullPage && max(size.Width, size.Height) >= fullPageCut {
		report = append(report, fmt.Sprintf("A screenshot ends at %d pixels. For what lies beyond, scroll there in a live browser and leave out full_page.", fullPageCut))
	}
	// Pictures come first, for the clients that look only at the first content.
	result.Content = append(result.Content, &mcp.TextContent{Text: strings.Join(report, "\n")})
	return result, nil
}

func fitsResult(pictureBytes int) bool {
	return base64.StdEncoding.EncodedLen(pictureBytes) <= mostPictureBytes
}

func describePart(number, total int, area image.Rectangle, part compressed) string {
	line := fmt.Sprintf("Part %d of %d shows x %d to %d, y %d to %d", number, total, area.Min.X, area.Max.X, area.Min.Y, area.Max.Y)
	if part.mediaType == "image/jpeg" {
		line += ", compressed as JPEG"
	}
	if part.shrunk > 1 {
		line += fmt.Sprintf(", at 1/%d of its size", part.shrunk)
	}
	return line + "."
}
