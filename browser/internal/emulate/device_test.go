package emulate_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/mxschmitt/playwright-go"

	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/emulate"
)

// A phone lays a page with no viewport tag out 980 px wide, and shrinks that to fit.
func TestScreenshotKeepsTheMobileLayout(t *testing.T) {
	tab, _ := bt.Open(t, bt.Routes{"/": `<body style="margin: 0"><div style="width: 490px; height: 4900px; background: #000">`})
	var emulated emulate.Tab
	page, phone := tab.Internals().View().Page.Page, &playwright.DeviceDescriptor{Viewport: &playwright.Size{Width: 400, Height: 600}, DeviceScaleFactor: 2, IsMobile: true}
	if err := emulated.Change(t.Context(), page, emulate.Settings{Device: "phone"}, emulate.Devices{"phone": phone}); err != nil {
		t.Fatal(err)
	}
	bt.Read(t, tab)
	for isFull, height := range map[bool]int{false: 600, true: 2000} {
		taken := bt.Must[[]byte](t)(emulated.Screenshot(t.Context(), page, playwright.PageScreenshotOptions{FullPage: &isFull}))
		picture := bt.Must[image.Image](t)(png.Decode(bytes.NewReader(taken)))
		left, _, _, _ := picture.At(190, height-10).RGBA()
		right, _, _, _ := picture.At(210, 10).RGBA()
		if size := picture.Bounds().Size(); !size.Sub(image.Pt(399, height-1)).In(image.Rect(0, 0, 3, 3)) || left != 0 || right == 0 {
			t.Errorf("full page %t: the picture is %v, with %d and %d on the two sides of its middle", isFull, size, left, right)
		}
	}
}
