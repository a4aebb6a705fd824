package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"awr/internal/base/text"
	"awr/reader"
)

// registerView adds the flags that shape page.md.
func registerView(command *cobra.Command, view *reader.View) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&view.Only, "only", nil, "keep these `regions`: main, navigation, aside, footer, dialog")
	flags.BoolVar(&view.Outline, "outline", false, "list the sections with their numbers and sizes")
	flags.Var((*sectionList)(&view.Sections), "section", "keep the sections with these `numbers` in the outline, as 3,5 or 2-4")
	flags.StringVar(&view.Find, "find", "", "keep the passages and table rows that best match these `words`")
	flags.IntVar(&view.MaxTokens, "max-tokens", 0, "cut page.md to `N` tokens, main content first")
	flags.IntVar(&view.Offset, "offset", 0, "continue a cut view from the `N` in its Note")
	regions := []string{"main", "navigation", "aside", "footer", "dialog"}
	_ = command.RegisterFlagCompletionFunc("only", cobra.FixedCompletions(regions, cobra.ShellCompDirectiveNoFileComp))
}

func registerPages(command *cobra.Command, view *reader.View) {
	command.Flags().Var((*sectionList)(&view.Pages), "pages", "keep the pages of a PDF, or the slides, with these `numbers`, as 3-5")
}

func registerLinks(command *cobra.Command, style *reader.LinkStyle, byDefault reader.LinkStyle) {
	command.Flags().StringVar((*string)(style), "links", string(byDefault), "the `style` of links: ids, inline (with their addresses) or none")
	styles := []string{string(reader.LinksAsIDs), string(reader.LinksInline), string(reader.LinksNone)}
	_ = command.RegisterFlagCompletionFunc("links", cobra.FixedCompletions(styles, cobra.ShellCompDirectiveNoFileComp))
}

// sectionList is a repeatable flag of numbers and ranges.
type sectionList []int

func (*sectionList) String() string { return "" }
func (*sectionList) Type() string   { return "numbers" }

func (s *sectionList) Set(value string) error {
	numbers, ok := text.Numbers(value)
	if !ok {
		return errors.New("use numbers such as 3,5 or 2-4")
	}
	*s = append(*s, numbers...)
	return nil
}
