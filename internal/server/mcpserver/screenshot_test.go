package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	partLine = regexp.MustCompile(`Part \d+ of \d+ shows x \d+ to \d+, y (\d+) to (\d+)`)
	nextPart = regexp.MustCompile(`part=(\d+)`)
)

// pictures also holds a result to what clients take.
func (c client) pictures(r reply) (pictures []image.Image) {
	c.Helper()
	if sent, _ := json.Marshal(r.CallToolResult); len(sent) > 1_000_000 {
		c.Errorf("a result has %d bytes", len(sent))
	}
	for _, content := range r.Content {
		if part, ok := content.(*mcp.ImageContent); ok {
			picture, format, err := image.Decode(bytes.NewReader(part.Data))
			if err != nil || part.MIMEType != "image/"+format {
				c.Fatalf("a picture of type %s is %q: %v", part.MIMEType, format, err)
			}
			if size := picture.Bounds().Size(); max(size.X, size.Y) > 2000 {
				c.Errorf("a picture has %v pixels", size)
			}
			pictures = append(pictures, picture)
		}
	}
	return pictures
}

func TestLongScreenshotComesInParts(t *testing.T) {
	c := connect(t)
	// The red of a band tells how far down the page it lies.
	var bands strings.Builder
	for i := range 200 {
		fmt.Fprintf(&bands, `<div style="height:100px;background:rgb(%d,200,200)"></div>`, i)
	}
	site := c.site(map[string]string{"/": "<style>body{margin:0}</style>" + bands.String()})
	id := c.call("browse_open", `{"url": %q}`, site).field("browser_id")

	window := c.call("browse_screenshot", `{"browser_id": %q}`, id)
	if len(window.Content) != 1 || len(c.pictures(window)) != 1 {
		t.Fatalf("a picture that fits is not sent alone: %s", window.text)
	}
	width := c.pictures(window)[0].Bounds().Dx()

	seen := 0
	for next := []string{"", "1"}; next != nil; {
		r := c.call("browse_screenshot", `{"browser_id": %q, "full_page": true, "part": %s}`, id, next[1])
		c.want(r, "by 16384 pixels", "ends at 16384 pixels")
		pictures, lines := c.pictures(r), partLine.FindAllStringSubmatch(r.text, -1)
		if len(pictures) == 0 || len(pictures) != len(lines) {
			t.Fatalf("%d pictures came with:\n%s", len(pictures), r.text)
		}
		for i, picture := range pictures {
			top, _ := strconv.Atoi(lines[i][1])
			bottom, _ := strconv.Atoi(lines[i][2])
			if size := picture.Bounds().Size(); size != image.Pt(width, bottom-top) || top > max(seen-20, 0) {
				t.Errorf("%s: it has %v pixels, and the one before ended at %d", lines[i][0], size, seen)
			}
			for _, y := range []int{top, bottom - 1} {
				if red, _, _, _ := picture.At(10, y-top).RGBA(); int(red>>8) != y/100 {
					t.Errorf("%s: band %d is at y %d", lines[i][0], red>>8, y)
				}
			}
			seen = bottom
		}
		next = nextPart.FindStringSubmatch(r.text)
	}
	if seen != 16384 {
		t.Errorf("the parts end at %d", seen)
	}
	c.want(c.fails("browse_screenshot", `{"browser_id": %q, "part": 2}`, id), "(usage)", "no part 2: it has 1")
	c.want(c.fails("browse_screenshot", `{"browser_id": %q, "part": -1}`, id), "(usage)")
}

func TestHeavyScreenshotIsCompressed(t *testing.T) {
	c := connect(t)
	site := c.site(map[string]string{"/": `<canvas id=small width=700 height=700></canvas><canvas id=large width=1990 height=1990></canvas>
		<canvas id=wide width=5000 height=20></canvas><script>
		for (const canvas of document.querySelectorAll("canvas")) {
			const noise = new ImageData(canvas.width, canvas.height);
			noise.data.forEach((_, i) => noise.data[i] = i % 4 == 3 ? 255 : Math.random() * 256);
			canvas.getContext("2d").putImageData(noise, 0, 0);
		}</script>`})
	id := c.call("browse_open", `{"url": %q}`, site).field("browser_id")
	for _, test := range []struct {
		element, says   string
		pictures, width int
	}{
		{"#small", "compressed as JPEG.", 1, 700},
		{"#large", "compressed as JPEG, at 1/2 of its size.", 1, 995},
		{"#wide", "Part 4 of 4 shows x 3712 to 5000", 4, 1287},
	} {
		r := c.call("browse_screenshot", `{"browser_id": %q, "selector": %q}`, id, test.element)
		c.want(r, test.says)
		c.wantNo(r, "part=")
		if pictures := c.pictures(r); len(pictures) != test.pictures || pictures[0].Bounds().Dx() != test.width {
			t.Errorf("%s: %d pictures came with:\n%s", test.element, len(pictures), r.text)
		}
	}
}
