import Proofs.Cut.NoPeriod
import Proofs.Kayles

/-!
# Theorems

The words are those of `Definitions.lean`. A statement ends at `:=`, and Lean checks what follows.

## Every finite code
-/

/-- The rules give each code exactly one sequence of Grundy values. -/
theorem grundy_exists_unique (code : List Nat) :
    ∃ G, IsGrundy code G ∧ ∀ F, IsGrundy code F → F = G :=
  ⟨_, isGrundy_grundy code, fun _ hF => hF.unique (isGrundy_grundy code)⟩

/-- The program `evaluate`, whose output is compared with saltus, lists the first of them. -/
theorem evaluate_correct (code : List Nat) (G : Nat → Nat) (hG : IsGrundy code G) (n : Nat) :
    (evaluate code n).toList = (List.range n).map G := by
  rw [evaluate_eq_grundy, hG.unique (isGrundy_grundy code)]

/-- The exact-period theorem. Let no move take more than `t` counters, or leave more than `h ≥ 1`
heaps. If the period `p` holds from heap `e` while the heaps are below `h (max(e, 1) + p) + t`,
then it holds for ever. -/
theorem exact_period (code : List Nat) (G : Nat → Nat) (hG : IsGrundy code G) (t h p e : Nat)
    (length : code.length ≤ t + 1) (parts : 1 ≤ h) (digits : ∀ d ∈ code, d < 2 ^ (h + 1))
    (window : ∀ n, e ≤ n → n + p < h * (max e 1 + p) + t → G (n + p) = G n) :
    ∀ n, e ≤ n → G (n + p) = G n :=
  hG.period parts length digits window

/-- Kayles has the period 12 from heap 71, and not from heap 70. -/
theorem kayles_period (G : Nat → Nat) (hG : IsGrundy [0, 7, 7] G) :
    (∀ n, 71 ≤ n → G (n + 12) = G n) ∧ G (70 + 12) ≠ G 70 :=
  hG.kayles

/-! ## The game `c.0`, which cuts a heap into two or three -/

/-- `c.0` has no period, with or without a saltus. -/
theorem c0_no_period (G : Nat → Nat) (hG : IsGrundy [0xc] G) : ¬ HasPeriod G :=
  hG.no_period

/-- An even heap has its plain value, twisted. -/
theorem c0_even (G : Nat → Nat) (hG : IsGrundy [0xc] G) (n : Nat) (even : n % 2 = 0) :
    G n = twist G (plain n) :=
  hG.even even

/-- Every heap that is no link has its plain value, twisted. -/
theorem c0_not_link (G : Nat → Nat) (hG : IsGrundy [0xc] G) (n : Nat) (h : ¬ IsLink G n) :
    G n = twist G (plain n) :=
  hG.no_link h

/-- Links are odd. -/
theorem c0_link_odd (G : Nat → Nat) (hG : IsGrundy [0xc] G) (n : Nat) (link : IsLink G n) :
    n % 2 = 1 :=
  hG.link_odd link

/-- The first link is 5, and its value is 1. -/
theorem c0_first_link (G : Nat → Nat) (hG : IsGrundy [0xc] G) :
    (∀ n ≤ 5, IsLink G n ↔ n = 5) ∧ G 5 = 1 :=
  ⟨fun _ _ => hG.first_link (by omega), hG.first_values 5 (by omega)⟩

/-- Each later link has the plain value of the link before it, twisted. -/
theorem c0_link_value (G : Nat → Nat) (hG : IsGrundy [0xc] G) (m n : Nat)
    (last : IsLastLink G m n) (link : IsLink G n) : G n = twist G (plain m) :=
  hG.link_value last link

/-- The link after `m` is the first heap whose plain value lies in a higher pair than that of `m`,
and which has no move to the twisted plain value of `m`. -/
theorem c0_next_link (G : Nat → Nat) (hG : IsGrundy [0xc] G) (m n : Nat)
    (last : IsLastLink G m n) :
    IsLink G n ↔ plain m / 2 < plain n / 2 ∧ ¬ IsOption [0xc] G n (twist G (plain m)) :=
  hG.link_iff last

/-- Of two neighbouring bits from bit 2 on, at least one is a twisting bit. -/
theorem c0_twisting (G : Nat → Nat) (hG : IsGrundy [0xc] G) (k : Nat) (high : 2 ≤ k) :
    IsTwisting G k ∨ IsTwisting G (k + 1) :=
  hG.twisting high

/-! ## The game `0.7f` -/

/-- `0.7f` has the values of `c.0`, one heap earlier. -/
theorem hex7f_shift (F G : Nat → Nat) (hF : IsGrundy [0, 7, 0xf] F) (hG : IsGrundy [0xc] G)
    (n : Nat) : F n = G (n + 1) :=
  congrFun (hF.unique hG.shift) n

/-- `0.7f` has no period, with or without a saltus. -/
theorem hex7f_no_period (F : Nat → Nat) (hF : IsGrundy [0, 7, 0xf] F) : ¬ HasPeriod F :=
  have hG := isGrundy_grundy [0xc]
  fun period => hG.no_period (.of_shift (hF.unique hG.shift ▸ period))

/-- The odd heaps of `0.7f` have the closed form of the even heaps of `c.0`. -/
theorem hex7f_odd (F G : Nat → Nat) (hF : IsGrundy [0, 7, 0xf] F) (hG : IsGrundy [0xc] G)
    (n : Nat) (odd : n % 2 = 1) : F n = twist G (plain (n + 1)) :=
  (hex7f_shift F G hF hG n).trans (hG.even (by omega))
