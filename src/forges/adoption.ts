import { isLater } from "../platform/clock.ts";

/** A pull request from a branch of the task's name. */
export interface AdoptionCandidate {
  number: number;
  isOpen: boolean;
  closedAt: string | null;
  /** Null when the branch is in the repository itself. */
  forkOwner: string | null;
}

export interface Adopter {
  /** The user's login. */
  viewer: string;
  /** When the task was created. */
  createdAt: string;
  prNumber: number | null;
}

/**
 * The task's pull request among the candidates: an open one before a closed one, then the newest. A stranger's fork and
 * an earlier use of the branch name are never adopted, since their merge would close the task.
 */
export function chooseAdopted(
  candidates: readonly AdoptionCandidate[],
  { viewer, createdAt, prNumber }: Adopter,
): number | null {
  const isOwn = ({ forkOwner }: AdoptionCandidate): boolean =>
    forkOwner === null || forkOwner.toLowerCase() === viewer.toLowerCase();
  const isCurrent = ({ isOpen, closedAt }: AdoptionCandidate): boolean =>
    isOpen || (closedAt !== null && !isLater(createdAt, closedAt));
  const eligible = candidates
    .filter((candidate) => candidate.number === prNumber || (isOwn(candidate) && isCurrent(candidate)))
    .sort((a, b) => b.number - a.number);
  return (eligible.find(({ isOpen }) => isOpen) ?? eligible[0])?.number ?? null;
}
