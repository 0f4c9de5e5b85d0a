import Proofs.Evaluator

/-! `lean --run Values.lean 0.77 100` prints the values of heaps 0 to 100, as `saltus values` does. -/

def main (arguments : List String) : IO Unit := do
  let [name, last] := arguments | throw (.userError "expected a code and a last heap, as in: 0.77 100")
  let some last := last.toNat? | throw (.userError s!"{last} is not a heap")
  let leading :: '.' :: others := name.toList | throw (.userError s!"{name} is not a finite code")
  let some code := (leading :: others).mapM "0123456789abcdef".toList.idxOf?
    | throw (.userError s!"{name} has a digit that is not one of 0 to 9 and a to f")
  for (value, heap) in (evaluate code (last + 1)).zipIdx do
    IO.println s!"{heap} {value}"
