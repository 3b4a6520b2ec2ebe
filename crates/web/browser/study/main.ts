import { supervise } from "./experimenter";
import { takePart } from "./participant";

void (location.pathname === "/participant" ? takePart() : supervise());
