"""What makes play social: challenges, shown bluffs, big moments, rivalries and live standings."""
