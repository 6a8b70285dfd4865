import { AuditStarter } from "../chat/starter.tsx";
import { useSharedStyles } from "../styles.ts";
import { ModelForm } from "./model-form.tsx";
import { useSettings } from "./use-settings.ts";

export function FirstRun() {
  const shared = useSharedStyles();
  const { change } = useSettings();
  return (
    <div className={shared.page}>
      <div className={shared.tight}>
        <h2 className={shared.title}>Welcome to Crossfoot</h2>
        <p className={shared.muted}>An agent that shows you each change before it is made, and checks its own work.</p>
      </div>
      <AuditStarter />
      <div className={shared.tight}>
        <h3 className={shared.strong}>Connect a model to chat</h3>
        <p className={shared.muted}>
          What the agent reads goes to this endpoint alone. The key is kept on this computer.
        </p>
      </div>
      <ModelForm
        name="Model"
        saveLabel="Start"
        onSave={(model, entered) => change({ model, preferOwnModel: true }, entered)}
      />
    </div>
  );
}
