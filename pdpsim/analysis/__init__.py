"""Questions asked of a simulation: explanations, diagnoses, experiments and studies."""
