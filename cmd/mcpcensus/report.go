package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"mcpcensus/census"
	"mcpcensus/census/table"
	"mcpcensus/reports"
)

func init() { register(newReportCommand) }

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write a run's page, tables and charts",
		Long: `Write a run's report to DIR/DATE, or DIR/DATE-RULE for a rule other than the default: one self-contained
HTML page, a Markdown file, CSV tables and SVG charts. It prints the path of each page.`,
		Example: "  mcpcensus report --run 2026-08-15\n  mcpcensus report --all --out site",
		Args:    cobra.NoArgs,
	}
	path, name := dbFlag(cmd), runFlag(cmd)
	out := cmd.Flags().String("out", "reports", "the `folder` that holds the dated reports")
	all := cmd.Flags().Bool("all", false, "report on every finished run")
	cmd.MarkFlagsMutuallyExclusive("run", "all")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withRun(cmd, *path, *name, func(db *census.DB, run census.RunInfo) (err error) {
			runs := []census.RunInfo{run}
			if *all {
				if runs, err = db.Runs(cmd.Context()); err != nil {
					return err
				}
			}
			for _, run := range slices.DeleteFunc(runs, func(r census.RunInfo) bool { return r.Digest == "" }) {
				folder, err := reports.Write(cmd.Context(), db, run, *out)
				if err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), table.ForTerminal(filepath.Join(folder, reports.Page)))
			}
			return nil
		})
	}
	return cmd
}
