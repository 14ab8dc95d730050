package main

import (
	"github.com/spf13/cobra"

	"mcpcensus/census"
)

func init() { register(newRunsCommand) }

func newRunsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the stored runs, each with its date and digest",
		Args:  cobra.NoArgs,
	}
	path, format := dbFlag(cmd), formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		db, err := census.OpenExisting(cmd.Context(), *path)
		if err != nil {
			return err
		}
		defer db.Close()
		rows, err := db.Named(cmd.Context(), census.RunInfo{}, "runs", nil)
		if err != nil {
			return err
		}
		return rows.Write(cmd.OutOrStdout(), *format)
	}
	return cmd
}
