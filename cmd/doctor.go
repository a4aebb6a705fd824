package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"awr/browser"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/output"
	"awr/reader"
)

// check is one line of the doctor's report.
type check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

func newDoctor() *cobra.Command {
	var install, asJSON bool
	var model modelFlags
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check what rendering needs, and fetch what is missing",
		Example: `  awr doctor
  awr doctor --install`,
		Args: exactArgs(),
		RunE: func(command *cobra.Command, _ []string) error {
			renderer := browser.NewRenderer(browser.RendererOptions{Progress: command.ErrOrStderr()})
			defer renderer.Close()
			var installErr error
			if install {
				installErr = renderer.Install(command.Context())
			}
			checks, err := checkBrowser(command.Context(), renderer)
			if install && errors.Is(err, browser.ErrNoneStarts) && renderer.Download(command.Context()) == nil {
				checks, err = checkBrowser(command.Context(), renderer)
			}
			checks = append(checks, checkModel(command, &model), checkKeychain(command.Context()), checkOCR(command.Context()))
			if err = cmp.Or(installErr, err); asJSON {
				// The report stands in for the error's own JSON.
				markJSONPrinted(command)
				return cmp.Or(printJSON(command.OutOrStdout(), map[string]any{"ok": err == nil, "checks": checks}), err)
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, c := range checks {
				fmt.Fprintf(table, "%s\t%s\t%s\n", c.Name, map[bool]string{true: "ok", false: "missing"}[c.OK], c.Detail)
			}
			return cmp.Or(table.Flush(), err)
		},
	}
	command.Flags().BoolVar(&install, "install", false, "download whichever of the driver, Node.js and Chromium is missing or does not run")
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	model.register(command)
	return command
}

// checkModel never fails the report, since most commands need no model. It calls no server.
func checkModel(command *cobra.Command, flags *modelFlags) check {
	config, err := flags.load(command)
	var client *llm.Client
	if err == nil {
		client, err = llm.New(config)
	}
	if err != nil {
		return check{"model", false, text.Line(err.Error() + ". " + output.HintOf(err))}
	}
	return check{"model", true, text.Line(client.Name()) + " is configured, and was not called"}
}

// checkKeychain never fails the report either, and reads no password.
func checkKeychain(ctx context.Context) check {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if err := secret.CheckKeychain(ctx); err != nil {
		return check{"keychain", false, text.Line(err.Error()) + ". Only stored passwords need it."}
	}
	return check{"keychain", true, "it can hold passwords for logins"}
}

// checkOCR never fails the report either.
func checkOCR(ctx context.Context) check {
	path, languages := reader.OCRSetup(ctx)
	if path == "" {
		return check{"ocr", false, "no Tesseract is on PATH. Only scans and pictures need it: install tesseract-ocr."}
	}
	return check{"ocr", true, text.Line(path + " reads " + strings.Join(languages, ", "))}
}

func checkBrowser(ctx context.Context, renderer *browser.Renderer) ([]check, error) {
	setup, err := browser.FindSetup()
	checks := []check{
		{"browser", setup.Browser != "", cmp.Or(setup.Browser, "no Chrome, Chromium or Edge was found")},
		{"node", setup.Node != "", cmp.Or(setup.Node, setup.NodeLack)},
		{"driver", setup.Driver != "", cmp.Or(setup.Driver, "the Playwright driver is not downloaded yet")},
	}
	if err != nil {
		return checks, err
	}
	if setup.Browser == "" || setup.Node == "" || setup.Driver == "" {
		return checks, output.NoBrowser.Errorf("pages cannot be rendered yet")
	}
	const probe = `<script>document.title = navigator.userAgent.match(/Chrome.(\d+)/)[1]</script>`
	page, err := reader.ConvertHTML(ctx, probe, "", reader.Options{Render: reader.RenderAlways, Renderer: renderer})
	if errors.Is(err, browser.ErrNoneStarts) {
		checks[0] = check{"browser", false, setup.Browser + " does not start"}
	}
	if err != nil {
		return append(checks, check{"rendering", false, "a test page did not load"}), err
	}
	checks[0].Detail = renderer.Executable()
	return append(checks, check{"rendering", true, "a test page ran in Chromium " + page.Title}), nil
}
