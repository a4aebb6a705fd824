package handoff

import (
	"cmp"
	"context"
	_ "embed"
	"mime"
	"path/filepath"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/pw"
	"awr/internal/base/liveview"
)

//go:embed picker.js
var pickerScript string

// mostFileBytes is what one file chooser may be given.
const mostFileBytes = 50 << 20

// Ask leaves a page's question to the person. In a window, the browser itself asks it.
func (h *Handoff) Ask(dialog playwright.Dialog) {
	if h.remote == nil {
		return
	}
	h.remote.ask(&liveview.Dialog{Type: dialog.Type(), Message: dialog.Message(), Value: dialog.DefaultValue()}, func(accept bool, reply string, _ []playwright.InputFile) {
		if accept {
			_ = dialog.Accept(reply) // These fail only if the dialog is gone.
		} else {
			_ = dialog.Dismiss()
		}
	})
}

func (v *remoteView) ask(dialog *liveview.Dialog, answerer func(bool, string, []playwright.InputFile)) {
	v.mu.Lock()
	earlier := v.answerer
	v.answerer, v.files = answerer, nil
	v.mu.Unlock()
	if v.Update(func(s *liveview.Scene) { s.Dialog = dialog }); earlier != nil {
		go earlier(false, "", nil)
	}
}

func (v *remoteView) answer(accept bool, reply string) {
	v.mu.Lock()
	answerer, files := v.answerer, v.files
	v.answerer, v.files = nil, nil
	v.mu.Unlock()
	if answerer != nil {
		v.Update(func(s *liveview.Scene) { s.Dialog = nil })
		answerer(accept, reply, files)
	}
}

func (v *remoteView) askForFiles(chooser playwright.FileChooser) string {
	v.ask(&liveview.Dialog{Type: "file", Message: "The page asks for a file from your device.", Multiple: chooser.IsMultiple()}, func(accept bool, _ string, files []playwright.InputFile) {
		if accept && len(files) > 0 {
			_ = chooser.SetFiles(files) // The person sees whether the page took them.
		}
	})
	return "A file chooser opened for the person."
}

func (v *remoteView) addFile(name string, part []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.files) == 0 || v.files[len(v.files)-1].Name != name {
		v.files = append(v.files, playwright.InputFile{Name: name, MimeType: cmp.Or(mime.TypeByExtension(filepath.Ext(name)), "application/octet-stream"), Buffer: []byte{}})
	}
	last, size := &v.files[len(v.files)-1], 0
	last.Buffer = append(last.Buffer, part...)
	for _, file := range v.files {
		size += len(file.Buffer)
	}
	if size > mostFileBytes || v.answerer == nil {
		v.files = nil
	}
}

// offerPicker shows the person a native list or picker that their input has opened, in any frame.
func (v *remoteView) offerPicker(ctx context.Context, t *page.Page) {
	ctx, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	for _, frame := range t.LoadedFrames() {
		control, err := pw.Await(ctx, func() (playwright.JSHandle, error) { return frame.EvaluateHandle(calling("takePicker")) })
		if err != nil {
			continue
		}
		described, _ := pw.Await(ctx, func() (any, error) { return control.Evaluate(calling("describePicker")) })
		dialog, _ := pw.Recode[*liveview.Dialog](described)
		if dialog == nil {
			go pw.Dispose(control)
			continue
		}
		v.ask(dialog, func(accept bool, value string, _ []playwright.InputFile) {
			go func() { // The page may answer the change with a question.
				if accept && (value != "" || dialog.Type != "select") {
					_, _ = control.Evaluate(calling("pick"), value)
				}
				pw.Dispose(control)
			}()
		})
		return
	}
}

func calling(function string) string {
	return "(...given) => {\n" + pickerScript + "\nreturn " + function + "(...given);\n}"
}
